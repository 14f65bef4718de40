package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.function.Predicate;

/** Takes hidden paths out of every text in a result, by the format that a profile gives. */
final class ListingFilter {
  /** One way in which a server prints file names. */
  interface Format {
    /** The text without what is hidden. The predicate takes names as they are printed. */
    String filter(String text, Predicate<String> hidden);
  }

  private final String base;
  private final Format format;

  /** The fields of the structured content that would count what was removed. */
  private final Set<String> counts;

  ListingFilter(JsonNode data) {
    base = data.path("base").asText();
    counts = ToolData.strings(data.path("counts"));
    format = data.has("children") ? new TreeFormat(data) : new LineFormat(data);
  }

  ObjectNode withoutHidden(ObjectNode arguments, ObjectNode result, Predicate<String> hiddenPath) {
    String directory = arguments.path(base).asText();
    Predicate<String> hidden = name -> hiddenPath.test(resolve(directory, name));
    TextRewriter filter = (owner, key, text) -> format.filter(text, hidden);
    ObjectNode kept = (ObjectNode) filter.rewrite(result);
    if (!kept.equals(result) && kept.get("structuredContent") instanceof ObjectNode structured) {
      kept.set("structuredContent", structured.deepCopy().remove(counts));
    }
    return kept;
  }

  private static String resolve(String directory, String name) {
    boolean absolute = name.startsWith("/") || name.startsWith("\\\\") || name.startsWith(":\\", 1);
    if (absolute || directory.isEmpty()) {
      return name;
    }
    return directory.endsWith("/") ? directory + name : directory + "/" + name;
  }
}
