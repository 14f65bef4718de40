package dev.toolgate.upstream.stdio;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A shell that reads a pipe from this process, which the system closes however the process ends. If
 * servers are running then, it becomes a JVM that runs {@link Orphans#main}. A parent-death signal
 * would reach only a server itself, and would come when the thread that started it ends.
 */
final class Watchdog {
  private static final String SCRIPT =
      """
      trap '' HUP INT
      while read -r line; do state=$line; done
      [ "$state" != armed ] || exec "$@"
      """;

  private final List<String> command = new ArrayList<>(Processes.inNewSession());
  private @Nullable Process shell;

  Watchdog(Path list) {
    command.addAll(List.of("/bin/sh", "-c", SCRIPT, "toolgate-watchdog"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-Xmx64m", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Orphans.class.getName(), list.toString()));
  }

  /** Says whether there is anything to end, and starts the shell if it is needed and missing. */
  void arm(boolean armed) throws IOException {
    if (shell == null || !shell.isAlive()) {
      if (!armed || Launch.WINDOWS) {
        return;
      }
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD);
      // It needs the locale for file names, and none of the gateway's secrets.
      builder.environment().keySet().retainAll(List.of("LANG", "LC_ALL", "LC_CTYPE"));
      shell = builder.start();
    }
    shell.getOutputStream().write((armed ? "armed\n" : "idle\n").getBytes(US_ASCII));
    shell.getOutputStream().flush();
  }
}
