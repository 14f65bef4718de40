package dev.toolgate.endpoint.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connection;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.protocol.Rpc;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One HTTP request to {@code /mcp} and its answer, which is plain JSON until there is something to
 * stream. Any thread may use it, and what comes after its end is ignored.
 */
public final class McpExchange {
  private static final int TICKS_PER_KEEP_ALIVE = 3;
  private static final int MOST_QUEUED = 10_000;
  private static final long DROP_ABOVE = 1 << 20;
  private static final long CUT_OFF_ABOVE = 4 << 20;

  private final HttpRequest request;
  private final EventExecutor loop;
  private final WriteQueue writeQueue;
  private final ResponseWriter response;
  private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();
  private final AtomicInteger queued = new AtomicInteger();
  private @Nullable Connection connection;
  private Executor executor;
  private boolean finished;
  private boolean standing;
  private int ticks;
  private volatile boolean gone;
  private volatile @Nullable JsonNode requestId;

  McpExchange(HttpRequest request, EventExecutor loop, WriteQueue writeQueue) {
    this.request = request;
    this.loop = loop;
    this.writeQueue = writeQueue;
    response = new ResponseWriter(request, writeQueue);
    executor = loop;
  }

  public Connection connection() {
    return requireNonNull(connection);
  }

  public @Nullable String header(CharSequence name) {
    return request.headers().get(name);
  }

  /** Where work on this request belongs: its event loop, or for a large one a worker. */
  public Executor executor() {
    return executor;
  }

  public boolean acceptsStream() {
    for (String types : request.headers().getAll(HttpHeaderNames.ACCEPT)) {
      if (types.contains("text/event-stream") || types.contains("*/*")) {
        return true;
      }
    }
    return false;
  }

  /** Whether the client has disconnected, or lost its right to an answer. */
  public boolean gone() {
    return gone;
  }

  /** Runs the action when the answer has been written or the client has gone. */
  public void whenOver(Runnable action) {
    var unused = over.thenRun(action);
  }

  public void answerHeader(String name, String value) {
    inOrder(() -> response.header(name, value));
  }

  /** Starts a stream that stays open, for as long as the request's token is good. */
  public void stand() {
    inOrder(
        () -> {
          standing = true;
          response.startStream();
        });
  }

  /** Streams a message. A client that is too far behind to be given it is cut off. */
  public void send(JsonNode message) {
    if (queued.get() > MOST_QUEUED) {
      writeQueue.cutOff();
      return;
    }
    inOrder(
        () -> {
          if (writeQueue.waiting() > CUT_OFF_ABOVE) {
            writeQueue.cutOff();
          } else {
            response.event(message);
          }
        });
  }

  /** Streams a message that the client can do without, if it takes streams and is keeping up. */
  public void offer(JsonNode message) {
    if (queued.get() > MOST_QUEUED / 2) {
      return;
    }
    inOrder(
        () -> {
          if (writeQueue.waiting() <= DROP_ABOVE && acceptsStream()) {
            response.event(message);
          }
        });
  }

  public void finish(int status, @Nullable JsonNode body) {
    inOrder(() -> end(status, body));
  }

  public void fail(@Nullable JsonNode id, Throwable thrown) {
    Rejection rejection = Rejection.of(thrown);
    if (rejection.status() == 503) {
      answerHeader("Retry-After", "1");
    }
    finish(rejection.status(), Rpc.response(id == null ? requestId : id, rejection.reply()));
  }

  /**
   * Subscribes to the work, and gives its value, or null if it has none, to the next step. If
   * either fails, the request is answered with the error. The subscription is never cancelled.
   */
  public <T> void after(@Nullable JsonNode id, Mono<T> work, Consumer<@Nullable T> next) {
    // A future reports a step's OutOfMemoryError, which Reactor would throw past its subscriber.
    var unused =
        work.toFuture()
            .thenAccept(next)
            .exceptionally(
                error -> {
                  fail(id, error);
                  return null;
                });
  }

  void authenticated(Connection connection) {
    this.connection = connection;
  }

  /**
   * Remembers the request's id, since on a stream a client can match an error to its request only
   * by that.
   */
  void carries(JsonNode body) {
    requestId = body.has("method") ? ClientMessage.idOf(body) : null;
  }

  void moveTo(Executor workers) {
    executor = workers;
  }

  boolean isAuthenticated() {
    return connection != null;
  }

  boolean standing() {
    return standing;
  }

  ResponseWriter response() {
    return response;
  }

  /** Keeps proxies and clients from giving up on a long wait. */
  void tick() {
    if (!finished && ++ticks % TICKS_PER_KEEP_ALIVE == 0 && acceptsStream()) {
      response.comment();
    }
  }

  /** Marks the client as gone, after which nothing more is written. */
  void leave() {
    finished = true;
    gone = true;
    over.complete(null);
  }

  private void end(int status, @Nullable JsonNode body) {
    finished = true;
    response.end(status, body);
    writeQueue.then(() -> over.complete(null));
  }

  // Steps are counted, so that one from the event loop cannot overtake those that other threads
  // have queued.
  private void inOrder(Runnable step) {
    if (loop.inEventLoop() && queued.get() == 0) {
      run(step);
      return;
    }
    queued.incrementAndGet();
    try {
      loop.execute(
          () -> {
            queued.decrementAndGet();
            run(step);
          });
    } catch (RejectedExecutionException serverStopped) {
      gone = true;
    }
  }

  private void run(Runnable step) {
    try {
      if (!finished) {
        step.run();
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      writeQueue.cutOff(); // Otherwise the client would wait for ever for the answer.
      throw e;
    }
  }
}
