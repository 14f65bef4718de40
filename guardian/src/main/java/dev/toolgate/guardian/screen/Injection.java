package dev.toolgate.guardian.screen;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A heuristic for text that gives orders to the model which reads it. It says what kind of thing it
 * found, in words of our own that are safe to show to that model, or returns null.
 */
public final class Injection {
  private Injection() {}

  /**
   * Looks at every string and key of a result or a definition, since a model reads structured
   * content, errors and schemas as it does text.
   */
  public static @Nullable String in(JsonNode json) {
    return inTree(null, "", json);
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
