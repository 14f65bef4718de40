package dev.toolgate.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.Document;
import java.nio.file.Path;
import java.util.Map;

/** Configurations for tests. */
final class Samples {
  static final Path FILE = Path.of("/opt/gate/toolgate.yaml");
  static final String EVERYTHING = Document.text(Path.of("src/test/resources/everything.yaml"));
  static final Map<String, String> ENVIRONMENT =
      Map.of("HOME", "/home/dev", "API_TOKEN", "hunter2-hunter2", "EMPTY", "", "ODD", "a: ${B} #c");

  private Samples() {}

  static Config parse(String yaml) {
    return ConfigFile.parse(yaml, FILE, ENVIRONMENT);
  }

  static ObjectNode object(String yaml) {
    return (ObjectNode) Document.yaml(FILE, yaml).json();
  }
}
