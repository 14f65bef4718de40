package dev.toolgate.admission;

import org.jspecify.annotations.Nullable;

/**
 * Ends a process whose memory has run out, so that its service manager restarts it. The launchers
 * have the JVM do that. This is for a JVM that was started without them, and for direct buffers,
 * which the JVM's option does not cover.
 */
public final class OutOfMemory {
  /** The JVM's own status for {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int STATUS = 3;

  private static final int MOST_CAUSES = 10;
  private static volatile boolean fatal;

  private OutOfMemory() {}

  /** Only a program's main method calls this, so that an embedded gateway never ends its host. */
  public static void endsTheProcess() {
    fatal = true;
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> {
          exitIfCauseOf(error);
          System.err.print("Exception in thread \"" + thread.getName() + "\" ");
          error.printStackTrace(System.err);
        });
  }

  /** The log calls this too, since libraries catch every error and only report it there. */
  public static void exitIfCauseOf(@Nullable Throwable error) {
    for (int depth = 0; fatal && error != null && depth < MOST_CAUSES; depth++) {
      if (error instanceof OutOfMemoryError) {
        try {
          System.err.println("toolgate: out of memory");
        } finally {
          Runtime.getRuntime().halt(STATUS);
        }
      }
      error = error.getCause();
    }
  }
}
