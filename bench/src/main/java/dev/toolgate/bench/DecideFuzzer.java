package dev.toolgate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.policy.Policy;
import java.util.List;

/**
 * A Jazzer target, which fails on an exception and, given {@code -timeout}, on a hang. Its inputs
 * are only classified, never run.
 */
public final class DecideFuzzer {
  private static final Policy POLICY = Calls.policy(10);

  /** In a Windows directory a command is also read as PowerShell and as cmd. */
  private static final List<String> DIRECTORIES = List.of(Calls.WORKSPACE, "C:\\project");

  private DecideFuzzer() {}

  /** Loading and instrumenting the classes would otherwise count as the first input's hang. */
  public static void fuzzerInitialize() {
    fuzzerTestOneInput(Shape.SCRIPT.command(1).getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String command = new String(input, UTF_8);
    for (String directory : DIRECTORIES) {
      Calls.shell(command, directory).under(POLICY).facts().toJson();
    }
  }
}
