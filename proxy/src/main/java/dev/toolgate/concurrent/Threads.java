package dev.toolgate.concurrent;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.ThreadFactory;

/** Named threads that do not keep the process alive. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory daemon(String name) {
    return task -> {
      Thread thread = new Thread(task, "toolgate-" + name);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static Thread start(String name, Runnable task) {
    Thread thread = daemon(name).newThread(task);
    thread.start();
    return thread;
  }

  /** The innermost cause's message, for one line of a log. */
  public static String reason(Throwable error) {
    Throwable root = error;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
  }
}
