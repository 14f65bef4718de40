package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The property names that a tool's input schema has at one place in a call. It is made anew for
 * each call, and follows the schema only as far as the call goes, so references may form cycles.
 */
final class Schema {
  /** Alternatives past this many are not read, and so declare nothing. */
  private static final int MOST_ALTERNATIVES = 64;

  private static final List<String> COMBINERS = List.of("allOf", "anyOf", "oneOf", "prefixItems");

  private final JsonNode root;
  private final List<JsonNode> alternatives;
  private final Map<String, Schema> children = new HashMap<>();
  private @Nullable Map<String, String> spellings;

  private Schema(JsonNode root, List<JsonNode> starts) {
    this.root = root;
    alternatives = new ArrayList<>(starts);
    for (int i = 0; i < alternatives.size(); i++) {
      JsonNode node = alternatives.get(i);
      String reference = node.path("$ref").asText();
      if (reference.equals("#") || reference.startsWith("#/")) {
        offer(root.at(reference.substring(1)));
      }
      offer(node.path("items"));
      for (String combiner : COMBINERS) {
        JsonNode parts = node.get(combiner);
        if (parts != null) {
          parts.valueStream().limit(MOST_ALTERNATIVES).forEach(this::offer);
        }
      }
    }
  }

  /** The top of a schema, which is a missing node where the server's own listing is not at hand. */
  static Schema of(JsonNode inputSchema) {
    return new Schema(inputSchema, List.of(inputSchema));
  }

  private void offer(JsonNode alternative) {
    if (alternative.isObject() && alternatives.size() < MOST_ALTERNATIVES) {
      alternatives.add(alternative);
    }
  }

  boolean known() {
    return !root.isMissingNode();
  }

  boolean has(String key) {
    for (JsonNode alternative : alternatives) {
      if (alternative.path("properties").has(key)) {
        return true;
      }
    }
    return false;
  }

  /** The schema's own spelling of a key that may be in another letter case, or else the key. */
  String spelling(String key) {
    if (!known() || has(key)) {
      return key;
    }
    if (spellings == null) {
      spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (JsonNode alternative : alternatives) {
        for (Map.Entry<String, JsonNode> property : alternative.path("properties").properties()) {
          spellings.put(property.getKey(), property.getKey());
        }
      }
    }
    return spellings.getOrDefault(key, key);
  }

  /** The schema of an object under this key, or of the objects in an array under it. */
  Schema child(String key) {
    return children.computeIfAbsent(
        spelling(key),
        name ->
            new Schema(
                root,
                alternatives.stream()
                    .map(alternative -> alternative.path("properties").path(name))
                    .filter(JsonNode::isObject)
                    .toList()));
  }
}
