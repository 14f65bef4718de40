package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Registry} shows of an entry. It holds none of the entry's secrets. */
public interface Listed {
  String name();

  /** The entry's version, as the {@code ETag} header has it. */
  String etag();

  /** An entry's members, for an item that has them beside its own, of which this key is one. */
  static Map<String, JsonNode> keysBut(String own, @Nullable ObjectNode entry) {
    Map<String, JsonNode> keys = new LinkedHashMap<>();
    if (entry != null) {
      entry.forEachEntry(keys::put);
      keys.remove(own);
    }
    return keys;
  }

  /** The values' words in their natural order. */
  static <T extends Comparable<T>> List<String> words(Collection<T> values) {
    return values.stream().sorted().map(Object::toString).toList();
  }
}
