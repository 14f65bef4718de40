package dev.toolgate.config.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Changes one key or table of a TOML text. Comments and layout around it stay as they are. */
final class TomlText {
  static final TomlMapper TOML = new TomlMapper();
  private static final Pattern KEY =
      Pattern.compile("((?:[^=\"'#]++|\"(?:\\\\.|[^\"\\\\])*+\"|'[^']*+')++)=");
  private static final Pattern ENDING = Pattern.compile("([ \\t]+#[^\"'\\r\\n]*)?\\R?\\z");

  /**
   * A header, an assignment, or a line with neither.
   *
   * @param table the table that it opens or lies in
   * @param path its whole key; empty for a line with neither
   * @param key an assignment's text up to the equals sign, and otherwise null
   */
  private record Statement(
      String text, List<String> table, List<String> path, @Nullable String key) {}

  private TomlText() {}

  /** The text, changed so that at this key it has what the tree has, which may be nothing. */
  static String with(String text, JsonPointer key, JsonNode tree) throws IOException {
    List<String> path = new ArrayList<>();
    for (JsonPointer rest = key; !rest.matches(); rest = rest.tail()) {
      path.add(rest.getMatchingProperty());
    }
    List<Statement> statements = statements(text);
    StringBuilder out = new StringBuilder();
    JsonNode value = tree.at(key);
    List<String> parent = path.subList(0, path.size() - 1);
    boolean written = value.isMissingNode();
    int at = parent.isEmpty() ? 0 : -1;
    int depth = 0;
    for (Statement each : statements) {
      if (each.key != null && startsWith(path, each.path)) {
        // The key is this assignment's, or lies in its inline table.
        JsonNode whole = tree;
        for (String name : each.path) {
          whole = whole.path(name);
        }
        Matcher ending = ENDING.matcher(each.text);
        out.append(
            whole.isMissingNode() || !ending.find()
                ? ""
                : each.key + "= " + inline(whole) + ending.group());
        written = true;
      } else if (!startsWith(each.path, path)) {
        out.append(each.text);
        if (!each.path.isEmpty()
            && startsWith(each.path, parent)
            && startsWith(parent, each.table)) {
          at = out.length();
          depth = each.table.size();
        }
      } else if (each.key == null) {
        dropBlankLine(out);
      }
    }
    if (written) {
      return out.toString();
    }

    String lines;
    if (value.isObject() || at < 0) {
      at = out.length();
      lines =
          (at == 0 ? "" : "\n")
              + (value.isObject()
                  ? table(path, value)
                  : "["
                      + dotted(parent)
                      + "]\n"
                      + assignment(path.subList(parent.size(), path.size()), value));
    } else {
      lines = assignment(path.subList(depth, path.size()), value);
    }
    String lineEnd = at == 0 || out.charAt(at - 1) == '\n' ? "" : "\n";
    return out.insert(at, LineEnds.matching(lineEnd + lines, text)).toString();
  }

  /**
   * A statement is the fewest lines that the parser takes, so a long string or list stays whole.
   */
  private static List<Statement> statements(String text) throws IOException {
    List<Statement> statements = new ArrayList<>();
    List<String> table = List.of();
    StringBuilder pending = new StringBuilder();
    for (String line : text.split("(?<=\\n)", -1)) {
      String lines = pending.append(line).toString();
      JsonNode tree;
      try {
        tree = TOML.readTree(lines);
      } catch (JsonProcessingException unfinished) {
        continue;
      }
      pending.setLength(0);
      Matcher key = KEY.matcher(lines);
      if (tree.isEmpty()) {
        statements.add(new Statement(lines, table, List.of(), null));
      } else if (!lines.stripLeading().startsWith("[") && key.lookingAt()) {
        List<String> path = new ArrayList<>(table);
        path.addAll(names(TOML.readTree(key.group() + " 0")));
        statements.add(new Statement(lines, table, path, key.group(1)));
      } else {
        table = names(tree);
        statements.add(new Statement(lines, table, table, null));
      }
    }
    return statements;
  }

  private static List<String> names(JsonNode tree) {
    List<String> names = new ArrayList<>();
    for (JsonNode node = tree; node.isObject() && !node.isEmpty(); node = node.iterator().next()) {
      names.add(node.fieldNames().next());
    }
    return names;
  }

  private static boolean startsWith(List<String> path, List<String> start) {
    return path.size() >= start.size() && path.subList(0, start.size()).equals(start);
  }

  private static void dropBlankLine(StringBuilder out) {
    for (String end : List.of("\n", "\r\n")) {
      if (out.toString().endsWith("\n" + end)) {
        out.setLength(out.length() - end.length());
        return;
      }
    }
  }

  private static String table(List<String> path, JsonNode members) {
    StringBuilder table = new StringBuilder("[" + dotted(path) + "]\n");
    members.forEachEntry((name, value) -> table.append(assignment(List.of(name), value)));
    return table.toString();
  }

  private static String assignment(List<String> key, JsonNode value) {
    return dotted(key) + " = " + inline(value) + "\n";
  }

  private static String dotted(List<String> key) {
    return key.stream()
        .map(name -> name.matches("[\\w-]+") ? name : new TextNode(name).toString())
        .collect(Collectors.joining("."));
  }

  private static String inline(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(each -> assignment(List.of(each.getKey()), each.getValue()).strip())
          .collect(Collectors.joining(", ", "{ ", " }"));
    }
    return value.isArray()
        ? value.valueStream().map(TomlText::inline).collect(Collectors.joining(", ", "[", "]"))
        : value.toString();
  }
}
