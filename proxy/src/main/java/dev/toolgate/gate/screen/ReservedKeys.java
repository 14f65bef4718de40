package dev.toolgate.gate.screen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.gate.call.Params;
import dev.toolgate.json.Json;
import dev.toolgate.policy.text.Words;
import java.util.Map;

/**
 * Takes the keys that only Toolgate may write out of a server's message, so that none can be
 * forged.
 */
public final class ReservedKeys {
  private ReservedKeys() {}

  /**
   * The message without them, in its own {@code _meta} or that of any part; itself if it has none.
   */
  public static ObjectNode removed(ObjectNode message) {
    return (ObjectNode) removed(message, false);
  }

  /** The same for a JSON-RPC error, whose {@code data} carries a decision too. */
  public static ObjectNode removedFromError(ObjectNode error) {
    return error.has("data")
        ? removed(Json.shallowCopy(error).set("data", removed(error.get("data"), true)))
        : removed(error);
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged part comes back as the same instance.
  private static JsonNode removed(JsonNode node, boolean isMeta) {
    JsonNode result = node;
    if (node instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        JsonNode item = removed(array.get(i), false);
        if (item != array.get(i)) {
          result = result == node ? Json.array().addAll(array) : result;
          ((ArrayNode) result).set(i, item);
        }
      }
    } else if (node instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        String key = member.getKey();
        boolean reserved = isMeta && Words.startsWithIgnoreCase(key, Params.OURS);
        // Structured content is the tool's own data, which no client reads for a decision.
        JsonNode value =
            key.equals("structuredContent")
                ? member.getValue()
                : removed(member.getValue(), key.equalsIgnoreCase("_meta"));
        if (reserved || value != member.getValue()) {
          result = result == node ? Json.shallowCopy(object) : result;
          if (reserved) {
            ((ObjectNode) result).remove(key);
          } else {
            ((ObjectNode) result).set(key, value);
          }
        }
      }
    }
    return result;
  }
}
