package dev.toolgate.endpoint.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connection;
import dev.toolgate.admission.Admission;
import dev.toolgate.admission.MessageScanner;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.protocol.Rpc;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One HTTP request to {@code /mcp} and its answer, which is plain JSON until there is something to
 * stream. Any thread may use it, and what comes after its end is ignored.
 */
public final class McpExchange {
  private static final int TICKS_PER_KEEP_ALIVE = 3;
  private static final long DROP_ABOVE = 4 << 20;
  private static final long CUT_OFF_ABOVE = 16 << 20;

  private final HttpRequest request;
  private final Channel socket;
  private final EventExecutor loop;
  private final WriteQueue writeQueue;
  private final ResponseWriter response;
  private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();
  private final AtomicInteger queued = new AtomicInteger();
  private final AtomicLong unsent = new AtomicLong();
  private @Nullable Connection connection;
  private Admission.@Nullable Charge charge;
  private volatile long cost;
  private boolean finished;
  private boolean standing;
  private int ticks;
  private volatile boolean gone;
  private volatile @Nullable JsonNode requestId;

  McpExchange(HttpRequest request, Channel socket, WriteQueue writeQueue) {
    this.request = request;
    this.socket = socket;
    loop = socket.eventLoop();
    this.writeQueue = writeQueue;
    response = new ResponseWriter(request, writeQueue);
  }

  public Connection connection() {
    return requireNonNull(connection);
  }

  public @Nullable String header(CharSequence name) {
    return request.headers().get(name);
  }

  /** The name after {@code /client/}, or null for a request to {@code /mcp}. */
  public @Nullable String hookClient() {
    String uri = request.uri();
    return uri.startsWith(ClientRoutes.PATH)
        ? uri.substring(ClientRoutes.PATH.length()).split("\\?", 2)[0]
        : null;
  }

  /** Whether the socket's other end is on this machine. */
  public boolean fromLoopback() {
    return socket.remoteAddress() instanceof InetSocketAddress peer
        && peer.getAddress().isLoopbackAddress();
  }

  /** The event loop that the request arrived on. */
  public Executor executor() {
    return loop;
  }

  /** The memory that the request takes, or 0 until it has been admitted. */
  public long cost() {
    return cost;
  }

  /** Charges memory until the exchange ends, unless the connection has too much unread. */
  public boolean keep(long bytes) {
    return charge().keep(bytes);
  }

  /** The same for what judging a call has left in memory, unless there is no room for it. */
  public boolean keepJudged(long bytes) {
    return charge().keepJudged(bytes);
  }

  /**
   * Keeps the request charged past the end of the exchange, for work that goes on when the client
   * has gone. The first run of the returned action lets go.
   */
  public Runnable hold() {
    charge().retain();
    CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
    var unused = done.thenRun(charge()::release);
    return () -> done.complete(null);
  }

  /** A hook never does, since a client takes anything but one JSON value for no objection. */
  public boolean acceptsStream() {
    if (hookClient() != null) {
      return false;
    }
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
    if (!stream(message, CUT_OFF_ABOVE)) {
      inOrder(writeQueue::cutOff);
    }
  }

  /** Streams a message that the client can do without, if it takes streams and is keeping up. */
  public void offer(JsonNode message) {
    if (acceptsStream()) {
      stream(message, DROP_ABOVE);
    }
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
    Runnable letGo = hold();
    var unused =
        work.toFuture()
            .thenAccept(next)
            .exceptionally(
                error -> {
                  fail(id, error);
                  return null;
                })
            .thenRun(letGo);
  }

  /** Takes over the charge, and releases it when the exchange is over. */
  void authenticated(Connection connection, Admission.Charge opened) {
    this.connection = connection;
    charge = opened;
    whenOver(
        () -> {
          // Work such as a review may keep the request, but nothing keeps its answer.
          opened.written(Long.MAX_VALUE);
          opened.release();
        });
  }

  Admission.Charge charge() {
    return requireNonNull(charge);
  }

  /**
   * Remembers the request's id, since on a stream a client can match an error to its request only
   * by that.
   */
  void carries(JsonNode body) {
    requestId = body.has("method") ? ClientMessage.idOf(body) : null;
  }

  void admitted(long bytes) {
    cost = bytes;
  }

  /** Whether the connection's unread answers are keeping others waiting. */
  boolean inTheWay() {
    return charge != null && charge.account().inTheWay();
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
    // A refusal for lack of memory needs its status, so no stream begins before the admission.
    if (!finished && cost > 0 && ++ticks % TICKS_PER_KEEP_ALIVE == 0 && acceptsStream()) {
      response.comment();
    }
  }

  /** Marks the client as gone, after which nothing more is written. */
  void leave() {
    finished = true;
    gone = true;
    over.complete(null);
  }

  private boolean stream(JsonNode message, long mostUnsent) {
    if (over.isDone() || unsent.get() > mostUnsent) {
      return false;
    }
    long bytes = MessageScanner.cost(message);
    if (!keep(bytes)) {
      return false;
    }
    unsent.addAndGet(bytes);
    inOrder(
        () -> {
          response.event(message);
          writeQueue.then(
              () -> {
                unsent.addAndGet(-bytes);
                charge().written(bytes);
              });
        });
    return true;
  }

  private void end(int status, @Nullable JsonNode body) {
    finished = true;
    if (charge != null) {
      charge.leaving();
    }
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
    } catch (RuntimeException e) {
      writeQueue.cutOff(); // Otherwise the client would wait for ever for the answer.
      throw e;
    }
  }
}
