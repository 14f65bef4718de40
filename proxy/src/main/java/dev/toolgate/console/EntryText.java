package dev.toolgate.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.client.YamlText;
import dev.toolgate.config.read.Document;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An entry of the configuration as the YAML that a person edits. */
final class EntryText {
  private EntryText() {}

  static String of(@Nullable ObjectNode entry) {
    return entry == null || entry.isEmpty() ? "" : YamlText.of(entry);
  }

  static ObjectNode read(String text) {
    if (text.isBlank()) {
      return Json.object();
    }
    if (Document.yaml(Path.of("settings"), text).json() instanceof ObjectNode entry) {
      return entry;
    }
    throw Problem.invalid("Expected keys with values, one a line, as in the configuration file.");
  }
}
