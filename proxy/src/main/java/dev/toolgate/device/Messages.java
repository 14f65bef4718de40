package dev.toolgate.device;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import java.io.IOException;

/** JSON-RPC envelopes. Each is built anew, so that no member passes unseen. */
final class Messages {
  private Messages() {}

  static ObjectNode call(String method, JsonNode params) {
    ObjectNode message = Json.object().put("jsonrpc", "2.0").put("method", method);
    return params.isEmpty() ? message : message.set("params", params);
  }

  static ObjectNode answer(JsonNode id, String member, JsonNode value) {
    ObjectNode message = Json.object().put("jsonrpc", "2.0").set("id", id);
    return message.set(member, value);
  }

  static ObjectNode error(JsonNode id, int code, String message) {
    return Rpc.response(id, Reply.failure(code, message));
  }

  /** The id of a message that cannot be used, so that its sender need not wait; else null. */
  static JsonNode idOf(byte[] line) {
    try (JsonParser parser = new JsonFactory().createParser(line)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (key.equals("id") && value == JsonToken.VALUE_STRING) {
          return TextNode.valueOf(parser.getText());
        }
        if (key.equals("id") && value == JsonToken.VALUE_NUMBER_INT) {
          return LongNode.valueOf(parser.getLongValue());
        }
        parser.skipChildren();
      }
    } catch (IOException brokenBeforeItsId) {
      // JSON-RPC answers such a message with a null id.
    }
    return NullNode.getInstance();
  }
}
