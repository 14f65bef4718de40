package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rewrites the strings of a JSON tree, and copies only the containers in which one changes. */
public interface TextRewriter {
  /**
   * What a string becomes.
   *
   * @param owner the nearest object around it
   * @param key the field of that object which it is, or is an item of
   */
  String value(@Nullable JsonNode owner, String key, String text);

  default String key(String key) {
    return key;
  }

  /** Runs before the items of each list, for a rewriter that reads them as a sequence. */
  default void beginList(@Nullable JsonNode owner, String key) {}

  /** The rewritten tree; the same instance if nothing changes. */
  default JsonNode rewrite(JsonNode tree) {
    JsonNode changed = changed(null, "", tree);
    return changed == null ? tree : changed;
  }

  private @Nullable JsonNode changed(@Nullable JsonNode owner, String key, JsonNode node) {
    if (node instanceof ObjectNode object) {
      return changed(object);
    }
    if (node instanceof ArrayNode array) {
      beginList(owner, key);
      ArrayNode copy = null;
      for (int i = 0; i < array.size(); i++) {
        JsonNode item = changed(owner, key, array.get(i));
        if (item != null) {
          copy = copy == null ? array.arrayNode().addAll(array) : copy;
          copy.set(i, item);
        }
      }
      return copy;
    }
    if (!node.isTextual()) {
      return null;
    }
    String text = value(owner, key, node.textValue());
    return text.equals(node.textValue()) ? null : TextNode.valueOf(text);
  }

  private @Nullable JsonNode changed(ObjectNode object) {
    ObjectNode copy = null;
    int alike = 1;
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      JsonNode value = changed(object, field.getKey(), field.getValue());
      String key = key(field.getKey());
      boolean renamed = !key.equals(field.getKey());
      if (value != null || renamed) {
        copy = copy == null ? object.objectNode().setAll(object) : copy;
        if (renamed) {
          copy.remove(field.getKey());
          // Two keys that become alike must both stay.
          String stem = key;
          while (copy.has(key)) {
            alike++;
            key = stem + " " + alike;
          }
        }
        copy.set(key, value == null ? field.getValue() : value);
      }
    }
    return copy;
  }
}
