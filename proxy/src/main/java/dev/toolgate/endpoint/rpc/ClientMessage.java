package dev.toolgate.endpoint.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import io.modelcontextprotocol.modern.JsonRpc;
import org.jspecify.annotations.Nullable;

/** A well-formed JSON-RPC message from a client. */
public sealed interface ClientMessage {
  record Call(JsonNode id, String method, ObjectNode params) implements ClientMessage {
    /** A member of the params' {@code _meta}, or the missing node. */
    public JsonNode meta(String key) {
      return params.path("_meta").path(key);
    }
  }

  record Notification(String method, ObjectNode params) implements ClientMessage {}

  /** The client's response to a server's request. */
  record Answer(JsonNode id, Reply reply) implements ClientMessage {}

  /** Throws a {@link Rejection} that says what is wrong with anything else. */
  static ClientMessage of(JsonNode json) {
    if (!JsonRpc.JSONRPC_VERSION.equals(json.path("jsonrpc").textValue())) {
      throw Rejection.invalidRequest("Expected a JSON-RPC message: an object with jsonrpc \"2.0\"");
    }
    if (!json.has("method") && (json.has("result") || json.has("error"))) {
      return new Answer(json.path("id"), Rpc.reply(json));
    }
    String method = json.path("method").textValue();
    if (method == null) {
      throw Rejection.invalidRequest("The message needs a method, as a string");
    }
    ObjectNode params = objectOrAbsent(json, "params");
    if (params == null) {
      params = Json.object();
    }
    objectOrAbsent(params, "_meta");
    if (!json.has("id")) {
      return new Notification(method, params);
    }
    JsonNode id = idOf(json);
    if (id == null) {
      throw Rejection.invalidRequest("A request's id must be a string or a number");
    }
    return new Call(id, method, params);
  }

  /** The id to answer with, if one can be read from what may be malformed. */
  static @Nullable JsonNode idOf(JsonNode json) {
    JsonNode id = json.path("id");
    return id.isTextual() || id.isNumber() ? id : null;
  }

  /** A member that is an object. Null counts as absent, and any other value is refused. */
  static @Nullable ObjectNode objectOrAbsent(JsonNode parent, String key) {
    if (parent.get(key) instanceof ObjectNode object) {
      return object;
    }
    if (parent.hasNonNull(key)) {
      throw Rejection.invalidParams(key + " must be an object");
    }
    return null;
  }
}
