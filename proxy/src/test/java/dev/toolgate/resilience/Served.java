package dev.toolgate.resilience;

import dev.toolgate.testing.Peers;
import dev.toolgate.testing.ServeProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A gateway as a process, under the launcher's own memory settings, in front of the server {@code
 * up}. The connection {@code free} runs every call, and {@code careful} holds it.
 */
final class Served extends Deployment {
  static final String HEAVY =
      """
      {command: node, args: ["%s"], tools: {run: {kind: shell, arguments: {command: command}}}}\
      """
          .formatted(Peers.NODE_DIR.resolve("heavy.mjs"));

  private final List<String> command;
  private ServeProcess serve;

  /** Uses only the first JIT compiler, which starts sooner and runs slower. */
  Served(String yaml) {
    this(fromClasses("-XX:TieredStopAtLevel=1"), yaml);
  }

  Served(List<String> launcher, String yaml) {
    super(yaml);
    command = new ArrayList<>(launcher);
    command.addAll(List.of("serve", "--config", file().toString()));
    launch();
  }

  static String yaml(String server) {
    return """
        mcpServers:
          up: %s
        policies:
          free: {mode: auto}
          careful: {mode: default, approval: {secondFactor: optional}}
        """
        .formatted(server);
  }

  /** The launcher's command for the classes under test, with further flags for the JVM. */
  static List<String> fromClasses(String... more) {
    Path flags = Path.of("src/dist/jvm").toAbsolutePath();
    List<String> command = new ArrayList<>(Peers.toolgate());
    command.removeIf(word -> word.startsWith("-XX:"));
    command.addAll(1, List.of(more));
    command.addAll(
        1, List.of("@" + flags.resolve("common.options"), "@" + flags.resolve("serve.options")));
    return command;
  }

  void launch() {
    serve = ServeProcess.start(command, file().getParent(), Map.of());
  }

  Process process() {
    return serve.process();
  }

  String log() {
    return serve.err();
  }

  @Override
  public void close() {
    serve.close();
  }
}
