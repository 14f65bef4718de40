package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.json.Json;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The parts that all items share. */
final class RegistryItems {
  private RegistryItems() {}

  static ObjectNode start(Config config, Section section, String name) {
    boolean builtIn = section == Section.POLICIES && config.builtIn(name);
    return start(name, builtIn ? "built-in" : config.inFile(section, name) ? "file" : "api");
  }

  static ObjectNode start(String name, String source) {
    return Json.object().put("name", name).put("source", source);
  }

  /** Adds the values' words in their natural order; null stays null, which means all. */
  static <T extends Comparable<T>> ObjectNode with(
      ObjectNode item, String key, @Nullable Collection<T> values) {
    return values == null
        ? item.putNull(key)
        : item.set(key, Json.array(values.stream().sorted().map(Object::toString).toList()));
  }
}
