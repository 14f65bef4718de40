package dev.toolgate.policy.tool;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.toolgate.policy.text.DataFile;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.Set;

/** Reads this package's data files. */
final class ToolData {
  static final ObjectMapper JSON = new ObjectMapper();

  private ToolData() {}

  static JsonNode read(String name) {
    try {
      return JSON.readTree(DataFile.text(ToolData.class, name));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(name, e);
    }
  }

  static Set<String> strings(JsonNode array) {
    Set<String> strings = new LinkedHashSet<>();
    array.forEach(item -> strings.add(item.asText()));
    return strings;
  }
}
