package dev.toolgate.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.json.Json;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lists the keys in which two states of the stored entries differ. The stored values are compared
 * and the masked ones listed, so a changed secret shows, and its value does not.
 */
final class EntryChanges {
  private static final int MOST = 200;
  private static final TextNode MASK = TextNode.valueOf("********");

  private final ArrayNode changes = Json.array();

  /** A stored value, and what the API shows of it. */
  private record Value(JsonNode stored, JsonNode shown) {
    static Value of(@Nullable ObjectNode stored, @Nullable ObjectNode shown) {
      return new Value(
          stored == null ? MissingNode.getInstance() : stored,
          shown == null ? MissingNode.getInstance() : shown);
    }

    Value member(String key) {
      return new Value(stored.path(key), key.equals("tokenHash") ? MASK : shown.path(key));
    }

    boolean isLeaf() {
      return !stored.isMissingNode() && !stored.isObject();
    }

    /** The API shows nothing of an entry that is not valid, so all of that is masked. */
    void putIn(ObjectNode change, String key) {
      if (!stored.isMissingNode()) {
        change.set(key, shown.isMissingNode() ? MASK : shown);
      }
    }
  }

  private EntryChanges() {}

  /**
   * Each item has {@code entry} and {@code key}, and {@code from} and {@code to} where it was or is
   * set.
   */
  static ArrayNode between(
      Map<Section, Map<String, ObjectNode>> before,
      Map<Section, Map<String, ObjectNode>> after,
      Function<Map<Section, Map<String, ObjectNode>>, Config> read) {
    EntryChanges found = new EntryChanges();
    Config old = read.apply(before);
    Config now = read.apply(after);
    for (Section section : Section.values()) {
      Map<String, ObjectNode> from = before.getOrDefault(section, Map.of());
      Map<String, ObjectNode> to = after.getOrDefault(section, Map.of());
      Set<String> names = new TreeSet<>(from.keySet());
      names.addAll(to.keySet());
      names.removeIf(name -> Objects.equals(from.get(name), to.get(name)));
      for (String name : names) {
        found.compare(
            section.key() + "/" + name,
            "",
            Value.of(from.get(name), old.publicEntry(section, name)),
            Value.of(to.get(name), now.publicEntry(section, name)));
      }
    }
    return found.changes;
  }

  private void compare(String entry, String key, Value from, Value to) {
    if (from.stored.equals(to.stored) || changes.size() == MOST) {
      return;
    }
    Set<String> members = new TreeSet<>();
    from.stored.fieldNames().forEachRemaining(members::add);
    to.stored.fieldNames().forEachRemaining(members::add);
    members.remove(Config.TYPED);
    if (from.isLeaf() || to.isLeaf() || members.isEmpty()) {
      ObjectNode change = changes.addObject().put("entry", entry).put("key", key);
      from.putIn(change, "from");
      to.putIn(change, "to");
      return;
    }
    for (String member : members) {
      compare(
          entry,
          key.isEmpty() ? member : key + "." + member,
          from.member(member),
          to.member(member));
    }
  }
}
