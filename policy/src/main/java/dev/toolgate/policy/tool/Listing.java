package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.function.Predicate;

/** Takes hidden paths out of every text in a result, by the format that a profile gives. */
final class Listing {
  /** One way in which a server prints file names. */
  interface Format {
    /** The text without what is hidden. The predicate takes names as they are printed. */
    String filter(String text, Predicate<String> hidden);
  }

  private final String base;
  private final Format format;

  Listing(JsonNode data) {
    base = data.path("base").asText();
    format = data.has("children") ? new TreeFormat(data) : new LineFormat(data);
  }

  ObjectNode withoutHidden(ObjectNode arguments, ObjectNode result, Predicate<String> hiddenPath) {
    String directory = arguments.path(base).asText();
    return (ObjectNode) filter(result, name -> hiddenPath.test(resolve(directory, name)), true);
  }

  private static String resolve(String directory, String name) {
    boolean absolute = name.startsWith("/") || name.startsWith("\\\\") || name.startsWith(":\\", 1);
    if (absolute || directory.isEmpty()) {
      return name;
    }
    return directory.endsWith("/") ? directory + name : directory + "/" + name;
  }

  private JsonNode filter(JsonNode node, Predicate<String> hidden, boolean top) {
    if (node.isTextual()) {
      String kept = format.filter(node.textValue(), hidden);
      return kept.equals(node.textValue()) ? node : TextNode.valueOf(kept);
    }
    boolean changed = false;
    if (node instanceof ArrayNode array) {
      ArrayNode copy = array.arrayNode();
      for (JsonNode item : array) {
        JsonNode kept = filter(item, hidden, false);
        changed |= kept != item;
        copy.add(kept);
      }
      return changed ? copy : node;
    }
    if (node instanceof ObjectNode object) {
      ObjectNode copy = object.objectNode();
      for (Map.Entry<String, JsonNode> field : object.properties()) {
        JsonNode value = field.getValue();
        boolean label = value.isTextual() && (top || field.getKey().equals("type"));
        JsonNode kept = label ? value : filter(value, hidden, false);
        changed |= kept != value;
        copy.set(field.getKey(), kept);
      }
      return changed ? copy : node;
    }
    return node;
  }
}
