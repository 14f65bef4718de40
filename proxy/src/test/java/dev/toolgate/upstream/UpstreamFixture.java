package dev.toolgate.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One of the scripted servers in {@code src/test/node/upstream}, and what it has received. */
final class UpstreamFixture implements AutoCloseable {
  static final String STATELESS = "2026-07-28";
  static final String SESSIONS = "2025-11-25";

  private final Path journal = Scratch.write(Scratch.directory().resolve("journal"), "");
  private final ObjectNode entry = Json.object();
  private final Map<String, String> environment;
  private Process process;
  private int port;

  private UpstreamFixture(String revision, String quirks) {
    environment = Map.of("JOURNAL", journal.toString(), "REVISION", revision, "QUIRKS", quirks);
  }

  static UpstreamFixture stdio(String revision, String quirks) {
    UpstreamFixture fixture = new UpstreamFixture(revision, quirks);
    fixture.entry.put("command", "node").putArray("args").add(script("stdio.mjs"));
    fixture.environment.forEach(fixture.entry.putObject("env")::put);
    return fixture;
  }

  static UpstreamFixture http(String revision, String path) {
    return serve("http.mjs", revision, path);
  }

  /** Starts a script that prints the port that it listens on. */
  static UpstreamFixture serve(String script, String revision, String path) {
    UpstreamFixture fixture = new UpstreamFixture(revision, "");
    fixture.start(script);
    fixture.entry.put("url", fixture.url(path));
    return fixture;
  }

  static String script(String name) {
    return Peers.NODE_DIR.resolve("upstream").resolve(name).toString();
  }

  void start(String script) {
    ProcessBuilder builder =
        new ProcessBuilder("node", script(script), "" + port)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(environment);
    try {
      process = builder.start();
      port = Integer.parseInt(process.inputReader(UTF_8).readLine());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url(String path) {
    return "http://127.0.0.1:" + port + path;
  }

  /** Its {@code mcpServers} entry, which may be added to. */
  ObjectNode entry() {
    return entry;
  }

  /** The lines of its journal that contain the text. */
  List<String> received(String text) {
    try {
      return Files.readAllLines(journal).stream().filter(line -> line.contains(text)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }
}
