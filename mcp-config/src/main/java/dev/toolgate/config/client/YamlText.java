package dev.toolgate.config.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Writes YAML as a person would, with quotes only where a value would otherwise be misread. */
public final class YamlText {
  private YamlText() {}

  public static String of(JsonNode tree) {
    return yaml().dump(ClientFile.JSON.convertValue(tree, Object.class));
  }

  /**
   * The tree with the comments of an earlier text, which is returned as it is if it still holds.
   */
  public static String of(JsonNode tree, String earlier) {
    if (holds(earlier, tree)) {
      return earlier;
    }
    String plain = of(tree);
    try {
      Node fresh = yaml().compose(new StringReader(plain));
      copyComments(yaml().compose(new StringReader(earlier)), fresh);
      StringWriter text = new StringWriter();
      yaml().serialize(fresh, text);
      return holds(text.toString(), tree) ? text.toString() : plain;
    } catch (YAMLException | ConfigException e) {
      // SnakeYAML cannot read or write a comment in every place where YAML allows one.
      return plain;
    }
  }

  /** The text's nodes, which know their places in it; null if it has none. */
  static @Nullable Node nodes(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    return new Yaml(options).compose(new StringReader(text.replace('\t', ' ')));
  }

  private static boolean holds(String text, JsonNode tree) {
    ConfigNode read = Document.yaml(Path.of("text"), text);
    return read.present() ? read.json().toString().equals(tree.toString()) : tree.isEmpty();
  }

  private static void copyComments(@Nullable Node old, Node fresh) {
    if (old == null || old.getNodeId() != fresh.getNodeId()) {
      return;
    }
    fresh.setBlockComments(old.getBlockComments());
    fresh.setInLineComments(old.getInLineComments());
    fresh.setEndComments(old.getEndComments());
    if (old instanceof MappingNode before && fresh instanceof MappingNode after) {
      after.setFlowStyle(before.getFlowStyle());
      Map<String, NodeTuple> pairs = new HashMap<>();
      before.getValue().forEach(pair -> pairs.put(identity(pair.getKeyNode()), pair));
      for (NodeTuple pair : after.getValue()) {
        NodeTuple same = pairs.get(identity(pair.getKeyNode()));
        if (same != null) {
          copyComments(same.getKeyNode(), pair.getKeyNode());
          copyComments(same.getValueNode(), pair.getValueNode());
        }
      }
    } else if (old instanceof SequenceNode before && fresh instanceof SequenceNode after) {
      after.setFlowStyle(before.getFlowStyle());
      Map<String, Node> items = new HashMap<>();
      before.getValue().forEach(item -> items.put(identity(item), item));
      after.getValue().forEach(item -> copyComments(items.remove(identity(item)), item));
    }
  }

  /**
   * What a node is recognised by: its text, or for a mapping, such as a rule, its first value's.
   */
  private static String identity(Node node) {
    if (node instanceof MappingNode mapping && !mapping.getValue().isEmpty()) {
      return identity(mapping.getValue().get(0).getValueNode());
    }
    return node instanceof ScalarNode scalar ? scalar.getValue() : "";
  }

  private static Yaml yaml() {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setSplitLines(false);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    options.setProcessComments(true);
    return new Yaml(new LoaderOptions().setProcessComments(true), options);
  }
}
