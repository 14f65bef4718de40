package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.ToolKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One value among a call's arguments. Together the fields of a call hold every key and value in it.
 *
 * @param name where it stands, such as {@code edits[0].oldText}
 * @param text a string as it is, and anything else, or a string that could pass for it, as JSON
 * @param diff for an edit or a patch, which it shows in place of the text
 */
public record Field(String name, Kind kind, String text, @Nullable Diff diff) {
  /** Past this a row for each line would stall the browser, so the text is shown as it is. */
  private static final int LONGEST_DIFF = 200_000;

  /** A longer name is not repeated for each member under it, which could fill any memory. */
  private static final int LONGEST_PREFIX = 100;

  private static final Map<String, String> REPLACEMENTS =
      Map.of(
          "oldText",
          "newText",
          "old_text",
          "new_text",
          "oldString",
          "newString",
          "old_string",
          "new_string",
          "old_str",
          "new_str",
          "search",
          "replace");
  private static final Set<String> PATCHES = Set.of("patch", "diff");
  private static final Set<String> CONTENTS = Set.of("content", "contents", "file_text");

  /** How a value is shown. */
  public enum Kind {
    COMMAND,
    STRING,
    JSON,
    EDIT,
    PATCH
  }

  /** The arguments, in their order. Facts say which of them are commands, and whether they edit. */
  public static List<Field> of(JsonNode arguments, Facts facts) {
    return of(arguments, Set.copyOf(facts.commands()), facts.kind() == ToolKind.EDIT);
  }

  static List<Field> of(JsonNode arguments, Set<String> commands, boolean edits) {
    Walk walk = new Walk(new ArrayList<>(), commands, edits);
    walk.members("", arguments);
    return walk.fields;
  }

  private record Walk(List<Field> fields, Set<String> commands, boolean edits) {
    void members(String path, JsonNode object) {
      Set<String> paired = new HashSet<>();
      REPLACEMENTS.forEach(
          (before, after) -> {
            if (edits
                && comparable(object.path(before))
                && comparable(object.path(after))
                && !object.path(before).equals(object.path(after))) {
              paired.add(before);
              paired.add(after);
            }
          });
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        String key = member.getKey();
        String after = REPLACEMENTS.get(key);
        if (!paired.contains(key)) {
          value(join(path, key), key, member.getValue());
        } else if (after != null) {
          Diff diff = Diff.between(member.getValue().asText(), object.path(after).asText());
          fields.add(new Field(join(path, key) + " → " + after, Kind.EDIT, "", diff));
        }
      }
    }

    private void value(String name, String key, JsonNode value) {
      if (value.isContainerNode() && name.length() > LONGEST_PREFIX) {
        fields.add(new Field(name, Kind.JSON, Json.text(value), null));
      } else if (value.isObject() && !value.isEmpty()) {
        members(name, value);
      } else if (value.isArray() && value.valueStream().anyMatch(JsonNode::isContainerNode)) {
        for (int i = 0; i < value.size(); i++) {
          value(name + "[" + i + "]", "", value.get(i));
        }
      } else if (!value.isTextual() || value.asText().isBlank()) {
        fields.add(new Field(name, Kind.JSON, Json.text(value), null));
      } else if (commands.contains(value.asText())) {
        fields.add(new Field(name, Kind.COMMAND, value.asText(), null));
      } else if (edits && comparable(value) && PATCHES.contains(key)) {
        fields.add(new Field(name, Kind.PATCH, "", Diff.ofPatch(value.asText())));
      } else if (edits && comparable(value) && CONTENTS.contains(key)) {
        fields.add(new Field(name, Kind.EDIT, "", Diff.between("", value.asText())));
      } else if (Json.isPlainText(value)) {
        fields.add(new Field(name, Kind.STRING, value.asText(), null));
      } else {
        fields.add(new Field(name, Kind.JSON, Json.text(value), null));
      }
    }

    private static boolean comparable(JsonNode value) {
      return value.isTextual() && value.asText().length() <= LONGEST_DIFF;
    }

    // An odd key is quoted, so that "a.b" cannot pass for b inside a.
    private static String join(String path, String key) {
      return (path.isEmpty() ? "" : path + ".")
          + (key.matches("[\\w-]+") ? key : Json.text(TextNode.valueOf(key)));
    }
  }
}
