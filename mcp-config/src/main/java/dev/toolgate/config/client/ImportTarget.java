package dev.toolgate.config.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** The gateway's file, to which servers are added as text, so that its comments and form stay. */
final class ImportTarget {
  private static final String KEY = "mcpServers";

  private final Path path;
  private final String text;
  private final ConfigNode root;

  ImportTarget(Path path) {
    this.path = path;
    text = Files.exists(path) ? Document.text(path) : "";
    root = Document.yaml(path, text);
  }

  Path path() {
    return path;
  }

  ConfigNode root() {
    return root;
  }

  /**
   * The servers that the file does not have. One that it has stays as it is, for its owner may have
   * narrowed it.
   *
   * @param mustHoldAll whether a name that stands for another server here is an error
   */
  ObjectNode lacking(ObjectNode servers, boolean mustHoldAll, Consumer<String> notes) {
    ObjectNode lacking = servers.objectNode();
    for (var server : servers.properties()) {
      ConfigNode present = root.get(KEY).get(server.getKey());
      if (!present.present()) {
        lacking.set(server.getKey(), server.getValue());
      } else if (Stream.of("command", "args", "url")
          .allMatch(
              key -> words(present.json().path(key)).equals(words(server.getValue().path(key))))) {
        notes.accept(server.getKey() + ": already in " + path + ", and left as it is there");
      } else if (mustHoldAll) {
        throw present.error("is another server than the client's of that name; rename one of them");
      } else {
        notes.accept(server.getKey() + ": NOT imported, as " + path + " has another of that name");
      }
    }
    return lacking;
  }

  private static String words(JsonNode value) {
    return value.asText() + value.valueStream().map(JsonNode::asText).toList();
  }

  /** The file's text with these servers added. */
  String with(ObjectNode added) {
    String merged = insert(added);
    ObjectNode expected = root.present() ? root.json().deepCopy() : added.objectNode();
    expected.withObjectProperty(KEY).setAll(added);
    try {
      if (Document.yaml(path, merged).json().equals(expected)) {
        return merged;
      }
    } catch (ConfigException unreadable) {
      // The same advice holds as for a merge that reads back differently.
    }
    throw new ConfigException(
        path + ": its layout cannot be extended safely; leave out --into and paste the servers in");
  }

  private String insert(ObjectNode added) {
    ObjectNode section = added.objectNode().set(KEY, added);

    if (!(YamlText.nodes(text) instanceof MappingNode top)) {
      return withLines(text, text.length(), section, 0);
    }
    NodeTuple servers =
        top.getValue().stream()
            .filter(tuple -> ((ScalarNode) tuple.getKeyNode()).getValue().equals(KEY))
            .findFirst()
            .orElse(null);
    int indent = top.getStartMark().getColumn();
    if (servers == null) {
      return isFlow(top) ? inBraces(top, section) : withLines(text, text.length(), section, indent);
    }
    var value = servers.getValueNode();
    int keyEnd = offset(servers.getKeyNode().getEndMark());
    if (value instanceof MappingNode entries && (isFlow(top) || !entries.getValue().isEmpty())) {
      int column =
          entries.getValue().stream()
              .mapToInt(each -> each.getKeyNode().getStartMark().getColumn())
              .findFirst()
              .orElse(0);
      return isFlow(entries)
          ? inBraces(entries, added)
          : withLines(text, lineAfter(text, keyEnd), added, column);
    }
    String emptied =
        text.substring(0, offset(value.getStartMark()))
            + text.substring(offset(value.getEndMark()));
    return withLines(emptied, lineAfter(emptied, keyEnd), added, indent + 2);
  }

  private static boolean isFlow(MappingNode mapping) {
    return mapping.getFlowStyle() == FlowStyle.FLOW;
  }

  /** JSON is YAML too, and keeps a JSON file what it is. */
  private String inBraces(MappingNode mapping, ObjectNode members) {
    int at = text.indexOf('{', offset(mapping.getStartMark())) + 1;
    String json = members.toPrettyString();
    String inner = json.substring(1, json.length() - 1).stripTrailing();
    String comma = mapping.getValue().isEmpty() ? "" : ",";
    return text.substring(0, at) + LineEnds.matching(inner, text) + comma + text.substring(at);
  }

  private static String withLines(String text, int at, ObjectNode members, int indent) {
    String start = at == 0 || text.charAt(at - 1) == '\n' ? "" : "\n";
    String lines = LineEnds.matching(start + YamlText.of(members).indent(indent), text);
    return text.substring(0, at) + lines + text.substring(at);
  }

  private static int lineAfter(String text, int offset) {
    int end = text.indexOf('\n', offset);
    return end < 0 ? text.length() : end + 1;
  }

  private int offset(Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }
}
