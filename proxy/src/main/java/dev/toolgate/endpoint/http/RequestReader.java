package dev.toolgate.endpoint.http;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.PARSE_ERROR;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connection;
import dev.toolgate.admission.Admission;
import dev.toolgate.admission.MessageScanner;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.json.BadJson;
import dev.toolgate.json.Json;
import dev.toolgate.limits.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/**
 * Reads one request on its event loop: it authenticates the sender, and reads the body as fast as
 * the connection's share of memory allows. The body of a refused request is read and dropped, since
 * a client that is still sending would miss the rejection if the socket were closed.
 */
final class RequestReader {
  /** A body up to this length is read with no charge, and parsed on the event loop. */
  private static final int SMALL_BODY = 4 << 10;

  /** Each waiting request holds a socket and what one read has brought. */
  private static final int MOST_WAITING = 256;

  private static final int TICKS_TO_DISCARD = 2;
  private static final int TICKS_OF_SILENCE = 6;
  private static final int TICKS_IN_ALL = 24;
  private static final byte[] EMPTY = {};

  private enum State {
    WAITING,
    READING,
    DISCARDING
  }

  private final HttpRequest request;
  private final McpExchange exchange;
  private final McpHandler socket;
  private final HandlerServices services;
  private final long declared;
  private final boolean hook;
  private final int mostBytes;
  private final MessageScanner scanner = new MessageScanner();
  private State state = State.WAITING;
  private boolean awaitsContinue;
  private byte[] body = EMPTY;
  private int length;
  private int ticks;
  private int silentTicks;

  RequestReader(
      HttpRequest request, McpExchange exchange, McpHandler socket, HandlerServices services) {
    this.request = request;
    this.exchange = exchange;
    this.socket = socket;
    this.services = services;
    declared = HttpUtil.getContentLength(request, -1L);
    hook = exchange.hookClient() != null;
    // A hook's request may carry a tool's result.
    mostBytes = hook ? Limits.RESULT_BYTES : Limits.REQUEST_BYTES;
    awaitsContinue = HttpUtil.is100ContinueExpected(request);
  }

  void begin() {
    CompletableFuture<Connection> sender = services.authenticator().identify(exchange);
    if (sender.isDone() && !sender.isCompletedExceptionally()) {
      admit(sender.join());
      return;
    }
    var unused =
        sender.whenComplete(
            (connection, error) ->
                afterWait(error == null ? () -> admit(connection) : () -> refuse(error)));
  }

  /** Whether it can take a part of the body now. */
  boolean ready() {
    return state != State.WAITING;
  }

  void add(HttpContent part) {
    if (state == State.DISCARDING) {
      return;
    }
    silentTicks = 0;
    ByteBuf bytes = part.content();
    int total = length + bytes.readableBytes();
    if (part.decoderResult().isFailure()) {
      exchange.response().closeAfterwards();
      refuse(Rejection.invalidRequest("The request's body is not valid HTTP"));
      return;
    }
    if (total > mostBytes) {
      refuse(tooLarge());
      return;
    }
    if (total > body.length) {
      long room = declared >= 0 ? declared : Math.min(2L * total, mostBytes);
      body = Arrays.copyOf(body, (int) room);
    }
    bytes.readBytes(body, length, total - length);
    scanner.feed(body, length, total - length);
    length = total;
    if (part instanceof LastHttpContent) {
      complete();
    } else if (length > SMALL_BODY) {
      charge(this::read);
    }
  }

  /** Returns false once the socket should be given up. */
  boolean tick() {
    ticks++;
    if (state == State.DISCARDING) {
      return ticks <= TICKS_TO_DISCARD;
    }
    if (++silentTicks > TICKS_OF_SILENCE || ticks > TICKS_IN_ALL) {
      refuse(
          state == State.WAITING
              ? noRoom()
              : new Rejection(408, INVALID_REQUEST, "The request's body came too slowly"));
      socket.resume();
    }
    return true;
  }

  /** Drops the body, since the rest is not wanted or will not come. */
  void abandon() {
    state = State.DISCARDING;
    ticks = 0;
    body = EMPTY;
  }

  private void admit(Connection connection) {
    exchange.authenticated(connection, services.admission().connection(connection.name()).open());
    if (declared > mostBytes) {
      refuse(tooLarge());
    } else if (declared > SMALL_BODY) {
      charge(this::read);
    } else {
      read();
    }
  }

  /** Takes the next step once all that has arrived or is declared has been charged. */
  private void charge(Runnable next) {
    Admission.Charge charge = exchange.charge();
    if (charge.tryGrow(cost())) {
      next.run();
    } else if (charge.account().waiters() >= MOST_WAITING) {
      refuse(noRoom());
    } else {
      state = State.WAITING;
      charge.grow(cost()).subscribe(granted -> afterWait(granted ? next : () -> refuse(noRoom())));
    }
  }

  private long cost() {
    return scanner.requestCost(declared);
  }

  private Rejection noRoom() {
    if (!exchange.isAuthenticated()) {
      return Rejection.unavailable("The token cannot be checked just now");
    }
    String reason = exchange.charge().refusal();
    services.refusals().report(exchange.connection().name(), reason);
    return Rejection.unavailable("No room for the request: " + reason);
  }

  private void afterWait(Runnable step) {
    socket.later(
        () -> {
          if (state == State.WAITING) {
            step.run();
            socket.resume();
          }
        });
  }

  private void read() {
    state = State.READING;
    silentTicks = 0;
    if (awaitsContinue) {
      awaitsContinue = false;
      socket.sendContinue();
    }
  }

  private void refuse(Throwable why) {
    abandon();
    if (awaitsContinue) {
      exchange.response().closeAfterwards(); // The client may or may not still send the body.
    }
    fail(why);
  }

  /**
   * A hook's denial must come with status 200. Without a connection, a hook gets the same error as
   * any client.
   */
  private void fail(Throwable why) {
    boolean denied =
        hook
            && exchange.isAuthenticated()
            && request.method().equals(HttpMethod.POST)
            && services
                .hooks()
                .get()
                .deny(exchange, String.valueOf(Rejection.of(why).getMessage()));
    if (!denied) {
      exchange.fail(null, why);
    }
  }

  private Rejection tooLarge() {
    return new Rejection(
        413,
        INVALID_REQUEST,
        "The request is larger than the limit of " + (mostBytes >> 20) + " MiB");
  }

  // A small cancellation or answer passes with no room, since it may be what frees some.
  private void complete() {
    if (length > SMALL_BODY) {
      charge(this::routeInTurn);
    } else if (exchange.charge().tryGrow(cost()) || (!hook && !startsWork())) {
      route();
    } else {
      charge(this::route);
    }
  }

  private boolean startsWork() {
    try {
      return request.method().equals(HttpMethod.POST)
          ? services.routes().startsWork(exchange, Json.readRequest(body, 0, length))
          : request.method().equals(HttpMethod.GET);
    } catch (BadJson e) {
      return false;
    }
  }

  private void routeInTurn() {
    Runnable letGo = exchange.hold();
    exchange
        .charge()
        .account()
        .lane(cost())
        .execute(
            () -> {
              try {
                route();
              } finally {
                letGo.run();
              }
            });
  }

  private void route() {
    exchange.admitted(cost());
    HttpMethod method = request.method();
    try {
      if (hook && !method.equals(HttpMethod.POST)) {
        exchange.answerHeader("Allow", "POST");
        throw new Rejection(405, INVALID_REQUEST, "Send a hook's payload with POST");
      } else if (hook) {
        JsonNode json = Json.readRequest(body, 0, length);
        body = EMPTY;
        services.hooks().get().post(exchange, json);
      } else if (method.equals(HttpMethod.POST)) {
        JsonNode json = Json.readRequest(body, 0, length);
        body = EMPTY;
        exchange.carries(json);
        services.routes().post(exchange, json);
      } else if (method.equals(HttpMethod.GET)) {
        services.routes().get(exchange);
      } else if (method.equals(HttpMethod.DELETE)) {
        services.routes().delete(exchange);
      } else {
        exchange.answerHeader("Allow", "GET, POST, DELETE");
        throw new Rejection(405, INVALID_REQUEST, "Send MCP messages with POST");
      }
    } catch (BadJson e) {
      int code = e.syntax() ? PARSE_ERROR : INVALID_REQUEST;
      fail(new Rejection(400, code, e.getMessage()));
    } catch (RuntimeException e) {
      fail(e);
    }
  }
}
