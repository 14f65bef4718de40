package dev.toolgate.guardian.screen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A heuristic for text that gives orders to the model which reads it. Each method says what kind of
 * thing it found, in words of our own that are safe to show to that model, or returns null.
 */
public final class Injection {
  private Injection() {}

  /** Looks at every string and key: text, embedded resources, structured content and errors. */
  public static @Nullable String inResult(JsonNode result) {
    return inTree(null, "", result);
  }

  /** Looks at every string and key, since a model reads a schema as it does a description. */
  public static @Nullable String inDefinition(ObjectNode definition) {
    return inTree(null, "", definition);
  }

  private static @Nullable String inTree(@Nullable JsonNode owner, String key, JsonNode node) {
    String found = null;
    if (node.isTextual()) {
      String text = node.textValue();
      found = Binary.holds(owner, key, text) ? null : InjectionScanner.scan(text);
    } else if (node.isArray()) {
      for (int i = 0; found == null && i < node.size(); i++) {
        found = inTree(owner, key, node.get(i));
      }
    } else if (node.isObject()) {
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        found = InjectionScanner.scan(field.getKey());
        found = found == null ? inTree(node, field.getKey(), field.getValue()) : found;
        if (found != null) {
          break;
        }
      }
    }
    return found;
  }
}
