package dev.toolgate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs real programs: the npm packages under {@code src/test/node}, and Toolgate's own command. */
public final class Peers {
  public static final Path NODE_DIR = Path.of("src/test/node").toAbsolutePath();

  private Peers() {}

  /** What a finished process printed. */
  public record Run(int exit, String out, String err) {}

  /** A file inside an installed npm package. */
  public static Path module(String file) {
    Path path = NODE_DIR.resolve("node_modules").resolve(file);
    assertThat(path).as("bin/test installs the npm packages").exists();
    return path;
  }

  /** An {@code mcpServers} entry for the official filesystem server, as one line of JSON. */
  public static String filesystem(Path directory) {
    return entry(
        module("@modelcontextprotocol/server-filesystem/dist/index.js"), directory.toString());
  }

  public static String everything() {
    return entry(module("@modelcontextprotocol/server-everything/dist/index.js"), "stdio");
  }

  public static String entry(Path script, String... args) {
    ObjectNode entry = Json.object().put("command", "node");
    entry.putArray("args").add(script.toString()).addAll(Json.array(List.of(args)));
    return Json.text(entry);
  }

  /** The command line that runs {@code toolgate} from the classes under test. */
  public static List<String> toolgate(String... args) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // Verifying classes that have just been compiled is a quarter of a start.
                "-XX:-PrintWarnings",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Dfile.encoding=UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.toolgate.cli.Main"));
    command.addAll(List.of(args));
    return command;
  }

  public static Run run(String... command) {
    return run(List.of(command), Map.of(), "");
  }

  public static Run cli(String... args) {
    return run(toolgate(args), Map.of(), "");
  }

  /** Runs a command as a user of the gateway. */
  public static Run cli(TestGateway gateway, String user, String input, String... args) {
    return run(
        toolgate(args),
        Map.of("TOOLGATE_URL", gateway.url(), "TOOLGATE_USER_TOKEN", TestGateway.token(user)),
        input);
  }

  public static Run run(List<String> command, Map<String, String> environment, String input) {
    Path dir = Scratch.directory();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(Scratch.write(dir.resolve("in"), input).toFile())
            .redirectOutput(dir.resolve("out").toFile())
            .redirectError(dir.resolve("err").toFile());
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      if (!process.waitFor(120, TimeUnit.SECONDS)) {
        kill(process);
      }
      return new Run(
          process.waitFor(),
          Files.readString(dir.resolve("out")),
          Files.readString(dir.resolve("err")));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("cannot run " + command.get(0), e);
    }
  }

  /** Ends a process that a test started, and all that it started. */
  public static void kill(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
