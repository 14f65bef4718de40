package dev.toolgate.config.read;

import com.fasterxml.jackson.core.JsonPointer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a tree came from.
 *
 * @param file null for input to the API
 * @param expanded the values that hold a variable's content, which no message may quote
 */
record ConfigSource(
    @Nullable Path file, Map<JsonPointer, Integer> lines, Set<JsonPointer> expanded) {
  static final ConfigSource API = new ConfigSource(null, Map.of(), Set.of());

  /** The file and line of a value, or of the nearest value around it; empty for the API. */
  String place(JsonPointer pointer) {
    if (file == null) {
      return "";
    }
    for (JsonPointer at = pointer; at != null; at = at.head()) {
      Integer line = lines.get(at);
      if (line != null) {
        return file + ":" + line;
      }
    }
    return file.toString();
  }
}
