package dev.toolgate.upstream.stdio;

import dev.toolgate.concurrent.Threads;
import dev.toolgate.limits.Limits;
import dev.toolgate.upstream.link.ByteBudget;
import dev.toolgate.upstream.link.Ending;
import dev.toolgate.upstream.link.Inbox;
import dev.toolgate.upstream.link.MessageReader;
import dev.toolgate.upstream.link.Outgoing;
import dev.toolgate.upstream.link.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A server that runs as a child process, a message a line. Threads of its own do all reading and
 * writing, so a child that stalls holds up nothing else.
 */
public final class StdioTransport implements Transport {
  // More than the endpoint admits at once, so that a server is not refused calls for being busy.
  private static final long QUEUE_BYTES = Limits.LARGE_REQUESTS_BYTES + Limits.REQUEST_BYTES;
  private static final int QUEUE_ENTRY_BYTES = 256;
  private static final int BUFFER = 32 << 10;
  private static final Outgoing END = new Outgoing(0, new byte[0], Map.of());

  private final ProcessTree tree;
  private final Process process;
  private final Inbox inbox;
  private final BlockingQueue<Outgoing> queue = new LinkedBlockingQueue<>();
  private final AtomicLong queued = new AtomicLong();
  private final Tail errors = new Tail();
  private final CompletableFuture<Void> errorsRead = new CompletableFuture<>();

  public StdioTransport(String name, Launch launch, Inbox inbox, ByteBudget budget)
      throws IOException {
    this.inbox = inbox;
    tree = new ProcessTree(launch);
    process = tree.root();
    Threads.start(name + "-stdin", this::write);
    Threads.start(name + "-stderr", this::readErrors);
    Threads.start(name + "-stdout", () -> read(new MessageReader(inbox, null, budget)));
    // A grandchild may keep the output open after the server itself has gone.
    var unused =
        process
            .onExit()
            .thenRunAsync(this::lost, CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS));
  }

  @Override
  public void send(Outgoing message) {
    // Only what is ahead of it counts, since escapes can make it longer than its request was.
    if (queued.getAndAdd(weight(message)) > QUEUE_BYTES) {
      queued.addAndGet(-weight(message));
      message.fail("the server is not reading its input");
    } else {
      queue.add(message);
      message.whenSettled(outcome -> dropIfWithdrawn(message));
    }
  }

  private void dropIfWithdrawn(Outgoing message) {
    if (!message.sent() && queue.remove(message)) {
      queued.addAndGet(-weight(message));
    }
  }

  private static long weight(Outgoing message) {
    return message.body().length + (long) QUEUE_ENTRY_BYTES;
  }

  private void write() {
    try (OutputStream input = process.getOutputStream()) {
      for (Outgoing message = queue.take(); message != END; message = queue.take()) {
        queued.addAndGet(-weight(message));
        if (!process.isAlive()) {
          message.fail("the server has exited");
        } else if (message.depart()) {
          input.write(message.body());
          input.write('\n');
          message.delivered();
        }
        if (queue.isEmpty()) {
          input.flush();
        }
      }
    } catch (IOException | InterruptedException e) {
      lost();
    }
  }

  private void read(MessageReader intake) {
    byte[] buffer = new byte[BUFFER];
    try (InputStream output = process.getInputStream()) {
      for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
        int start = 0;
        for (int i = 0; i < length; i++) {
          if (buffer[i] == '\n') {
            intake.finish(buffer, start, i - start);
            start = i + 1;
          }
        }
        intake.append(buffer, start, length - start);
        intake.backlog().block();
      }
      intake.finish();
      intake.backlog().block();
    } catch (IOException e) {
      // The pipe closes under the reader when the process is killed.
    } finally {
      intake.discard();
      lost();
    }
  }

  private void readErrors() {
    byte[] buffer = new byte[4096];
    try (InputStream output = process.getErrorStream()) {
      for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
        errors.add(buffer, length);
      }
    } catch (IOException e) {
      // As for the standard output.
    } finally {
      errorsRead.complete(null);
    }
  }

  private void lost() {
    process.onExit().completeOnTimeout(process, 500, TimeUnit.MILLISECONDS).join();
    String reason =
        process.isAlive()
            ? "the server closed its standard streams"
            : "the server exited with status " + process.exitValue();
    inbox.ended(new Ending(Ending.Kind.LOST, reason));
  }

  @Override
  public void listen() {
    tree.remember();
  }

  @Override
  public String errorOutput() {
    if (!process.isAlive()) {
      errorsRead.copy().completeOnTimeout(null, 500, TimeUnit.MILLISECONDS).join();
    }
    return errors.text();
  }

  @Override
  public void close() {
    tree.end(() -> queue.add(END));
  }
}
