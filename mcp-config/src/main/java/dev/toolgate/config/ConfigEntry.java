package dev.toolgate.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigNode;

/**
 * One named entry of a section.
 *
 * @param node what was written, with the secrets that reading it found
 * @param value the section's record
 */
record ConfigEntry(Section section, String name, ConfigNode node, Object value, Origin origin) {

  /** Who defined an entry. */
  enum Origin {
    BUILT_IN,
    FILE,
    STORED
  }

  /** A copy in the shape that the API takes. */
  ObjectNode raw() {
    JsonNode json = node.json().deepCopy();
    if (json instanceof ObjectNode object) {
      return object;
    }
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    return json.isArray() ? object.set("permissions", json) : object;
  }
}
