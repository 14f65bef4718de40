package dev.toolgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** {@code toolgate serve} as a process of its own. */
public final class ServeProcess implements AutoCloseable {
  private final Path out = Scratch.directory().resolve("out");
  private final Path err = out.resolveSibling("err");
  private final Process process;

  private ServeProcess(List<String> command, Path directory, Map<String, String> environment)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().putAll(environment);
    process = builder.start();
  }

  /** Returns once it listens. */
  public static ServeProcess start(
      List<String> command, Path directory, Map<String, String> environment) {
    try {
      ServeProcess serve = new ServeProcess(command, directory, environment);
      await()
          .atMost(Duration.ofSeconds(90))
          .until(() -> serve.out().contains("Toolgate is serving") || !serve.process.isAlive());
      assertThat(serve.process.isAlive()).as(serve.err()).isTrue();
      return serve;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  public Process process() {
    return process;
  }

  private static String read(Path file) {
    return org.assertj.core.util.Files.contentOf(file.toFile(), UTF_8);
  }

  @Override
  public void close() {
    Peers.kill(process);
  }
}
