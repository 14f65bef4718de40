package dev.toolgate.endpoint.http;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;

import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.origin.HostCheck;
import io.netty.handler.codec.http.HttpHeaderNames;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates a request from its headers, and checks later that its connection is still valid.
 */
@Singleton
final class McpAuthenticator {
  private static final String BEARER = "Bearer ";

  private final HostCheck hosts;
  private final Connections connections;

  McpAuthenticator(HostCheck hosts, Connections connections) {
    this.hosts = hosts;
    this.connections = connections;
  }

  /**
   * Finds the connection of the request's token, at once if the token is in memory. It fails only
   * with a {@link Rejection}.
   */
  CompletableFuture<Connection> identify(McpExchange exchange) {
    if (!hosts.allows(
        exchange.header(HttpHeaderNames.HOST), exchange.header(HttpHeaderNames.ORIGIN))) {
      return CompletableFuture.failedFuture(
          new Rejection(
              403,
              INVALID_REQUEST,
              "The Host or Origin is not this gateway's: use its publicUrl, or set publicUrl to this address"));
    }
    String token = token(exchange);
    if (token == null) {
      return CompletableFuture.failedFuture(
          unauthorized(exchange, "Send a connection's token as Authorization: Bearer, or sign in"));
    }
    Connection known = connections.byToken(token);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    return connections
        .lookUp(token)
        .toFuture()
        .handle(
            (found, error) -> {
              if (found != null) {
                return found;
              }
              throw error != null
                  ? Rejection.unavailable("The token cannot be checked just now")
                  : unauthorized(exchange, "The token is no connection's, or no longer valid");
            });
  }

  /**
   * Fails with a {@link Rejection} once the exchange may not go on. A call goes on if its access
   * token expires meanwhile, but an endless stream is ended.
   */
  CompletableFuture<?> confirm(McpExchange exchange) {
    if (exchange.standing()) {
      return identify(exchange);
    }
    return connections.byIdentity(exchange.connection().identity()) != null
        ? CompletableFuture.completedFuture(true)
        : CompletableFuture.failedFuture(
            unauthorized(exchange, "The connection was revoked. The call's outcome is unknown"));
  }

  private Rejection unauthorized(McpExchange exchange, String message) {
    String challenge = connections.challenge(exchange.header(HttpHeaderNames.HOST));
    exchange.answerHeader(
        "WWW-Authenticate",
        token(exchange) == null ? challenge : challenge + ", error=\"invalid_token\"");
    return new Rejection(401, INVALID_REQUEST, message);
  }

  private static @Nullable String token(McpExchange exchange) {
    String header = exchange.header(HttpHeaderNames.AUTHORIZATION);
    return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? header.substring(BEARER.length()).strip()
        : null;
  }
}
