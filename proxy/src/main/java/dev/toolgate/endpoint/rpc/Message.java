package dev.toolgate.endpoint.rpc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A well-formed JSON-RPC message from a client. */
public sealed interface Message {
  record Call(JsonNode id, String method, ObjectNode params) implements Message {
    /** A member of the params' {@code _meta}, or the missing node. */
    public JsonNode meta(String key) {
      return params.path("_meta").path(key);
    }
  }

  record Notification(String method, ObjectNode params) implements Message {}

  /** The client's response to a server's request. */
  record Answer(JsonNode id, Reply reply) implements Message {}

  /** Throws a {@link Rejection} that says what is wrong with anything else. */
  static Message of(JsonNode json) {
    if (!"2.0".equals(json.path("jsonrpc").textValue())) {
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

  /** As {@link #idOf}, of a message that is past a limit and so has no tree. */
  static @Nullable JsonNode idIn(byte[] message) {
    JsonFactory deep =
        JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(100_000).build())
            .build();
    try (JsonParser parser = deep.createParser(message)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (key.equals("id") && value == JsonToken.VALUE_STRING) {
          return TextNode.valueOf(parser.getText());
        }
        if (key.equals("id") && value.isNumeric()) {
          return Json.read(parser.getText());
        }
        parser.skipChildren();
      }
    } catch (IOException broken) {
      // JSON-RPC then asks for a null id.
    }
    return null;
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
