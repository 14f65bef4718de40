package dev.toolgate.device;

import dev.toolgate.admission.Admission;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.limits.Limits;
import dev.toolgate.sandbox.Confinement;
import dev.toolgate.upstream.link.MessageReader;
import dev.toolgate.upstream.stdio.Launch;
import dev.toolgate.upstream.stdio.Orphans;
import dev.toolgate.upstream.stdio.ProcessTree;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A stdio MCP server that is another one, held under this machine's ceiling. */
public final class Device {
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(10);

  private Device() {}

  /**
   * Serves on this process's standard streams until the client or the server leaves.
   *
   * @return the exit status: the server's, if it left first
   * @throws IOException if the server cannot be started as the ceiling demands
   */
  public static int run(CeilingConfig ceiling, List<String> command) throws IOException {
    Orphans.prevent(CeilingConfig.ownDirectory(ceiling.file(), System.getenv()));
    ProcessTree tree = new ProcessTree(launch(ceiling, command));
    Process server = tree.root();
    LineWriter toServer = new LineWriter(server.getOutputStream());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> tree.end(toServer::close)));
    DeviceRelay relay =
        new DeviceRelay(
            new DeviceFilter(ceiling, Path.of("").toAbsolutePath().toString()),
            RefusalLog.of(ceiling, System.getenv(), Clock.systemUTC()),
            new LineWriter(new FileOutputStream(FileDescriptor.out)),
            toServer);

    CompletableFuture<?> errors =
        pump("errors", () -> server.getErrorStream().transferTo(System.err));
    CompletableFuture<?> answers = pump("server", () -> hear(server.getInputStream(), relay));
    CompletableFuture<?> requests =
        pump(
            "client",
            () ->
                LineReader.split(
                    System.in, LineReader.bounded(Limits.REQUEST_BYTES, relay::fromClient)));
    CompletableFuture.anyOf(requests, answers, server.onExit()).join();
    tree.remember();
    boolean clientLeft = requests.isDone();
    if (clientLeft) {
      await(CompletableFuture.anyOf(relay.idle(), answers), LAST_ANSWERS);
      toServer.close();
    }
    // A server that never answered may still be failing to start, which the status must tell.
    Duration patience = relay.everAnswered() ? Duration.ofSeconds(1) : LAST_ANSWERS;
    await(CompletableFuture.allOf(errors, answers, server.onExit()), patience);
    return server.isAlive() ? (clientLeft ? 0 : 1) : server.exitValue();
  }

  private static Launch launch(CeilingConfig ceiling, List<String> command) throws IOException {
    Launch plain;
    try {
      plain = Launch.of(command, System.getenv(), null);
    } catch (IOException e) {
      throw new IOException("cannot start " + command.get(0) + ": " + e.getMessage(), e);
    }
    return new Launch(Confinement.command(ceiling, plain.command()), plain.environment(), null);
  }

  private static void hear(InputStream output, DeviceRelay relay) throws IOException {
    MessageReader reader = new MessageReader(relay, null, new Admission().server("of this device"));
    LineReader.split(
        output,
        (bytes, offset, length, last) -> {
          if (last) {
            reader.finish(bytes, offset, length);
          } else {
            reader.append(bytes, offset, length);
          }
          reader.backlog().block();
        });
  }

  private static void await(CompletableFuture<?> event, Duration patience) {
    event.copy().completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  /** Completes when the stream has ended, however that came about. */
  private static CompletableFuture<?> pump(String name, Reading reading) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Threads.start(
        name,
        () -> {
          try {
            reading.run();
          } catch (IOException closed) {
            // A pipe closes under its reader when the other side is killed.
          } finally {
            done.complete(true);
          }
        });
    return done;
  }

  private interface Reading {
    void run() throws IOException;
  }
}
