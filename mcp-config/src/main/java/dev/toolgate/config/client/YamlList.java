package dev.toolgate.config.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.Document;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Adds an item to a list in a YAML or JSON file, and leaves the rest of its text as it is. */
public final class YamlList {
  private YamlList() {}

  /**
   * The text with the item last in the list under these keys, which are made if they are missing.
   *
   * @throws ConfigException if the result would not read back as just that
   */
  public static String append(Path file, String text, List<String> keys, ObjectNode item) {
    // The file's texts are expanded, so a plain ${ is written with a second dollar sign.
    ObjectNode written = item.objectNode();
    item.forEachEntry((key, value) -> written.put(key, value.asText().replace("${", "$${")));
    JsonNode expected = Document.yaml(file, text).json();

    if (expected instanceof ObjectNode root && YamlText.nodes(text) instanceof MappingNode top) {
      append(root, keys, written);
      String edited = insert(text, top, keys, written);
      try {
        if (Document.yaml(file, edited).json().equals(expected)) {
          return edited;
        }
      } catch (ConfigException unreadable) {
        // An edit that cannot be parsed is refused below, like one that reads back differently.
      }
    }
    throw new ConfigException(file + ": its layout cannot be extended safely; paste the rule in");
  }

  /** Adds the item to the list under these keys of a tree. */
  public static void append(ObjectNode tree, List<String> keys, ObjectNode item) {
    ObjectNode parent = tree;
    for (String key : keys.subList(0, keys.size() - 1)) {
      parent = parent.withObjectProperty(key);
    }
    parent.withArrayProperty(keys.get(keys.size() - 1)).add(item);
  }

  /** Replaces the file's text in one step. */
  public static void save(Path file, String text) {
    SafeFiles.write(file, text);
  }

  private static String insert(String text, Node node, List<String> keys, ObjectNode item) {
    if (node instanceof MappingNode mapping && !keys.isEmpty()) {
      for (NodeTuple pair : mapping.getValue()) {
        if (pair.getKeyNode() instanceof ScalarNode key && key.getValue().equals(keys.get(0))) {
          List<String> rest = keys.subList(1, keys.size());
          return pair.getValueNode() instanceof ScalarNode
              ? below(text, end(text, key), nested(rest, item), key.getStartMark().getColumn() + 2)
              : insert(text, pair.getValueNode(), rest, item);
        }
      }
    }
    JsonNode added = nested(keys, item);
    Node last = last(node);
    if (isBlock(node)) {
      return below(text, end(text, node), added, node.getStartMark().getColumn());
    }
    // JSON is YAML too, and keeps a JSON file what it is.
    String json = added.toString();
    int at = last == null ? end(text, node) - 1 : end(text, last);
    return text.substring(0, at)
        + (last == null ? "" : ", ")
        + json.substring(1, json.length() - 1)
        + text.substring(at);
  }

  private static JsonNode nested(List<String> keys, ObjectNode item) {
    return keys.isEmpty()
        ? item.arrayNode().add(item)
        : item.objectNode().set(keys.get(0), nested(keys.subList(1, keys.size()), item));
  }

  private static String below(String text, int after, JsonNode added, int indent) {
    int lineEnd = text.indexOf('\n', after - 1);
    int at = lineEnd < 0 ? text.length() : lineEnd + 1;
    String lines =
        (lineEnd < 0 ? "\n" : "") + YamlText.of(added).stripTrailing().stripIndent().indent(indent);
    return text.substring(0, at) + LineEnds.matching(lines, text) + text.substring(at);
  }

  /** A block's own end lies at the next key, past any comments that belong to that. */
  private static int end(String text, Node node) {
    Node last = last(node);
    return isBlock(node) && last != null
        ? end(text, last)
        : text.offsetByCodePoints(0, node.getEndMark().getIndex());
  }

  private static boolean isBlock(Node node) {
    return node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() != FlowStyle.FLOW;
  }

  private static @Nullable Node last(Node node) {
    List<Node> values =
        node instanceof MappingNode mapping
            ? mapping.getValue().stream().map(NodeTuple::getValueNode).toList()
            : node instanceof SequenceNode list ? list.getValue() : List.of();
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }
}
