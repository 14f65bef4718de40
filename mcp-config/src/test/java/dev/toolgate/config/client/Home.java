package dev.toolgate.config.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.config.read.Document;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A user's home directory, with clients' files in it. {@code @home} in a text stands for it. */
record Home(Path dir) {
  Path write(String file, String text) {
    try {
      Files.createDirectories(dir.resolve(file).getParent());
      return Files.writeString(dir.resolve(file), text.replace("@home", dir.toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Import importing(Path file, Path into) {
    return Import.of(file, into, Map.of("HOME", dir.toString()), dir.resolve("app"));
  }

  JsonNode tree(String yaml) {
    return Document.yaml(dir, yaml.replace("@home", dir.toString())).json();
  }
}
