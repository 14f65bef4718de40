package dev.toolgate.endpoint.stateless;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.METHOD_NOT_FOUND;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.MISSING_REQUIRED_CLIENT_CAPABILITY;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_MESSAGE;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_PROGRESS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import org.jspecify.annotations.Nullable;

/** A stateless request that this process has received. It is sent only what it asked for. */
record HttpRoundTrip(
    McpExchange exchange, JsonNode id, JsonNode progressToken, @Nullable String logLevel)
    implements RoundTrip {

  static HttpRoundTrip of(McpExchange exchange, ClientMessage.Call call) {
    JsonNode level = call.meta(MetaKeys.LOG_LEVEL);
    if (!level.isMissingNode() && !Protocol.LOG_LEVELS.contains(level.asText())) {
      throw Rejection.invalidParams(
          MetaKeys.LOG_LEVEL + " must be one of " + String.join(", ", Protocol.LOG_LEVELS));
    }
    return new HttpRoundTrip(
        exchange, call.id(), call.meta(MetaKeys.PROGRESS_TOKEN), level.textValue());
  }

  @Override
  public void notify(String method, ObjectNode params) {
    if (method.equals(METHOD_NOTIFICATION_PROGRESS) && !progressToken.isMissingNode()) {
      // A retry has a token of its own, while the server goes on with the first.
      exchange.offer(
          Rpc.notification(method, Json.shallowCopy(params).set("progressToken", progressToken)));
    } else if (method.equals(METHOD_NOTIFICATION_MESSAGE)
        && logLevel != null
        && Protocol.reaches(params, logLevel)) {
      exchange.offer(Rpc.notification(method, params));
    }
  }

  @Override
  public void finish(Reply reply) {
    int status =
        switch (Rpc.code(reply)) {
          case METHOD_NOT_FOUND -> 404;
          case MISSING_REQUIRED_CLIENT_CAPABILITY -> 400;
          default -> 200;
        };
    exchange.finish(status, Rpc.response(id, reply));
  }

  /** In this revision a client cancels by closing its request. */
  void onCancel(Runnable action) {
    exchange.whenOver(
        () -> {
          if (exchange.gone()) {
            action.run();
          }
        });
  }
}
