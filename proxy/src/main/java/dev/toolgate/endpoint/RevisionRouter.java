package dev.toolgate.endpoint;

import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_INITIALIZE;
import static io.modelcontextprotocol.spec.HttpHeaders.MCP_SESSION_ID;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.http.McpRoutes;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.endpoint.session.SessionEndpoint;
import dev.toolgate.endpoint.stateless.StatelessEndpoint;
import dev.toolgate.protocol.Protocol;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import jakarta.inject.Singleton;

/** Sends each request to the endpoint for its revision: with sessions, or stateless. */
@Singleton
final class RevisionRouter implements McpRoutes {
  private final SessionEndpoint sessions;
  private final StatelessEndpoint stateless;
  private volatile boolean closed;

  RevisionRouter(SessionEndpoint sessions, StatelessEndpoint stateless) {
    this.sessions = sessions;
    this.stateless = stateless;
  }

  @Override
  public boolean startsWork(McpExchange exchange, JsonNode body) {
    try {
      return body.isArray()
          || (ClientMessage.of(body) instanceof ClientMessage.Call call
              && !(isStateless(exchange, call) && StatelessEndpoint.continuesCall(call)));
    } catch (Rejection malformed) {
      return false;
    }
  }

  @Override
  public void post(McpExchange exchange, JsonNode body) {
    try {
      if (body instanceof ArrayNode batch) {
        requireOpen();
        sessions.batch(exchange, batch);
      } else {
        route(exchange, ClientMessage.of(body));
      }
    } catch (RuntimeException e) {
      exchange.fail(ClientMessage.idOf(body), e);
    }
  }

  @Override
  public void get(McpExchange exchange) {
    requireOpen();
    requireSession(exchange);
    sessions.listen(exchange);
  }

  @Override
  public void delete(McpExchange exchange) {
    requireSession(exchange);
    sessions.end(exchange);
  }

  /**
   * Refuses new calls from now on. Messages that let a call in flight finish are still accepted.
   */
  void close() {
    closed = true;
  }

  private void route(McpExchange exchange, ClientMessage message) {
    if (!(message instanceof ClientMessage.Call call)) {
      if (message instanceof ClientMessage.Notification && !hasSession(exchange)) {
        exchange.finish(202, null); // Without a session, a notification has no effect.
      } else {
        sessions.post(exchange, message);
      }
    } else if (isStateless(exchange, call)) {
      if (!StatelessEndpoint.continuesCall(call)) {
        requireOpen();
      }
      stateless.call(exchange, call);
    } else {
      requireOpen();
      if (call.method().equals(METHOD_INITIALIZE)) {
        sessions.initialize(exchange, call);
      } else {
        sessions.post(exchange, call);
      }
    }
  }

  private static boolean isStateless(McpExchange exchange, ClientMessage.Call call) {
    JsonNode declared = call.meta(MetaKeys.PROTOCOL_VERSION);
    if (!declared.isMissingNode()) {
      return !hasSession(exchange) || !Protocol.WITH_SESSIONS.contains(declared.asText());
    }
    if (call.method().equals(METHOD_INITIALIZE) || hasSession(exchange)) {
      return false;
    }
    String header = exchange.header(MCP_PROTOCOL_VERSION);
    return header != null && !Protocol.WITH_SESSIONS.contains(header);
  }

  private static boolean hasSession(McpExchange exchange) {
    return exchange.header(MCP_SESSION_ID) != null;
  }

  private static void requireSession(McpExchange exchange) {
    if (!hasSession(exchange)) {
      exchange.answerHeader("Allow", "POST");
      throw new Rejection(
          405,
          INVALID_REQUEST,
          "This is a Streamable HTTP endpoint: POST to it. GET and DELETE need an Mcp-Session-Id");
    }
  }

  private void requireOpen() {
    if (closed) {
      throw Rejection.unavailable("Toolgate is shutting down");
    }
  }
}
