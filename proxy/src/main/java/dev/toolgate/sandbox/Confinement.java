package dev.toolgate.sandbox;

import dev.toolgate.config.CeilingConfig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Turns a server's command into one that runs it under a ceiling's sandbox and account. */
public final class Confinement {
  private Confinement() {}

  /**
   * The command to start in place of {@code argv}. Its process becomes the server's, or exits with
   * status 2 and one line of error output, so a server that answers is confined.
   *
   * @throws IOException if this system or this ceiling cannot be confined, with the reason
   */
  public static List<String> command(CeilingConfig ceiling, List<String> argv) throws IOException {
    return command(ceiling, argv, System.getProperty("os.name"));
  }

  static List<String> command(CeilingConfig ceiling, List<String> argv, String system)
      throws IOException {
    if (!ceiling.confined() && ceiling.runAs() == null) {
      return argv;
    }
    boolean mac = system.startsWith("Mac");
    if (!mac && !system.equals("Linux")) {
      throw new IOException(
          "%s: %s works only on Linux and macOS, not on %s"
              .formatted(
                  ceiling.file(), ceiling.confined() ? "shell = \"sandboxed\"" : "runAs", system));
    }
    List<String> options = new ArrayList<>();
    if (ceiling.runAs() != null) {
      options.addAll(List.of(Launcher.RUN_AS, ceiling.runAs()));
    }
    List<String> server = argv;
    if (ceiling.confined()) {
      var fence = ReachablePaths.of(ceiling, mac ? "macos.txt" : "linux.txt");
      if (mac) {
        server = Seatbelt.command(fence, argv);
      } else {
        fence.forEach((path, level) -> options.addAll(List.of(level.name(), path.toString())));
      }
    }
    return options.isEmpty() ? server : launcher(options, server);
  }

  private static List<String> launcher(List<String> options, List<String> server) {
    String classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> new File(entry).getAbsolutePath())
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // The standard output is the server's, and a JVM that is replaced cleans up nothing.
    command.addAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData"));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx64m"));
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath));
    command.add(Launcher.class.getName());
    command.addAll(options);
    command.add("--");
    command.addAll(server);
    return command;
  }
}
