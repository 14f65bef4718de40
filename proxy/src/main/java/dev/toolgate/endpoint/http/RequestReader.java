package dev.toolgate.endpoint.http;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.PARSE_ERROR;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connection;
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
import org.jspecify.annotations.Nullable;

/**
 * Reads one request on its event loop: it authenticates the sender, reserves memory for the body,
 * and then reads the body. The body of a refused request is read and dropped, since a client that
 * is still sending would miss the rejection if the socket were closed.
 */
final class RequestReader {
  private static final int SMALL_BODY = 64 << 10;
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
  private State state = State.WAITING;
  private boolean awaitsContinue;
  private BodyBudget.@Nullable Share share;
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
    if (total > Limits.REQUEST_BYTES) {
      refuse(tooLarge());
      return;
    }
    if (total > body.length) {
      long room = declared >= 0 ? declared : Math.min(2L * total, Limits.REQUEST_BYTES);
      body = Arrays.copyOf(body, (int) room);
    }
    bytes.readBytes(body, length, total - length);
    length = total;
    if (part instanceof LastHttpContent) {
      complete();
    } else if (share == null && length > SMALL_BODY) {
      waitForRoom(Limits.REQUEST_BYTES);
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
              ? Rejection.unavailable("The gateway is busy with other large requests")
              : new Rejection(408, INVALID_REQUEST, "The request's body came too slowly"));
      socket.resume();
    }
    return true;
  }

  /** Drops the body and its reserved memory, since the rest is not wanted or will not come. */
  void abandon() {
    state = State.DISCARDING;
    ticks = 0;
    body = EMPTY;
    if (share != null) {
      share.release();
    }
  }

  private void admit(Connection connection) {
    exchange.authenticated(connection);
    if (declared > Limits.REQUEST_BYTES) {
      refuse(tooLarge());
    } else if (declared > SMALL_BODY) {
      waitForRoom((int) declared);
    } else {
      read();
    }
  }

  private void waitForRoom(int bytes) {
    state = State.WAITING;
    share = services.bodies().reserve(bytes, () -> afterWait(this::read));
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
    exchange.fail(null, why);
  }

  private static Rejection tooLarge() {
    return new Rejection(
        413,
        INVALID_REQUEST,
        "The request is larger than the limit of " + (Limits.REQUEST_BYTES >> 20) + " MiB");
  }

  private void complete() {
    BodyBudget.Share held = share;
    if (held == null) {
      route();
      return;
    }
    held.shrinkTo(length);
    exchange.moveTo(services.workers());
    services
        .workers()
        .execute(
            () -> {
              try {
                route();
              } finally {
                exchange.whenOver(held::release); // The tree lives as long as the call.
              }
            });
  }

  private void route() {
    HttpMethod method = request.method();
    try {
      if (method.equals(HttpMethod.POST)) {
        byte[] bytes = body;
        body = EMPTY;
        JsonNode json = Json.readRequest(bytes, 0, length);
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
      exchange.fail(null, new Rejection(400, code, e.getMessage()));
    } catch (RuntimeException | OutOfMemoryError e) {
      exchange.fail(null, e);
    }
  }
}
