package dev.toolgate.policy.tool;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.util.Iterator;
import java.util.function.Predicate;

/** A listing that is a JSON array of entries, each with a {@code name} and {@code children}. */
final class TreeFormat implements ListingFilter.Format {
  private static final DefaultIndenter INDENT = new DefaultIndenter("  ", "\n");

  /** Prints as JavaScript does, so that a filtered tree looks like any other. */
  private static final ObjectWriter WRITER =
      ToolData.JSON.writer(
          new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                      .withArrayEmptySeparator(""))
              .withArrayIndenter(INDENT)
              .withObjectIndenter(INDENT));

  private final String name;
  private final String children;

  TreeFormat(JsonNode data) {
    name = data.required("name").asText();
    children = data.required("children").asText();
  }

  @Override
  public String filter(String text, Predicate<String> hidden) {
    if (!text.startsWith("[")) {
      return text;
    }
    try {
      JsonNode tree = ToolData.JSON.readTree(text);
      return prune(tree, "", hidden) ? WRITER.writeValueAsString(tree) : text;
    } catch (JsonProcessingException e) {
      return "The directory tree could not be read. List a smaller directory.";
    }
  }

  private boolean prune(JsonNode entries, String prefix, Predicate<String> hidden) {
    boolean removed = false;
    for (Iterator<JsonNode> each = entries.iterator(); each.hasNext(); ) {
      JsonNode entry = each.next();
      String path = prefix + entry.path(name).asText();
      if (hidden.test(path)) {
        each.remove();
        removed = true;
      } else {
        removed |= prune(entry.path(children), path + "/", hidden);
      }
    }
    return removed;
  }
}
