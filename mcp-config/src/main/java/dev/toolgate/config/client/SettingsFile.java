package dev.toolgate.config.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A client's JSON or TOML settings, edited in memory. Each edit is read back, and one that would
 * change anything else is refused.
 */
final class SettingsFile {
  private final Path path;
  private final boolean toml;
  private final @Nullable String original;
  private String text;
  private ObjectNode root;

  /** Null text stands for a file that does not exist. */
  SettingsFile(Path path, @Nullable String original) {
    this.path = path;
    this.original = original;
    toml = path.toString().endsWith(".toml");
    text = original == null ? "" : original;
    if (!toml && parse(text).isMissingNode()) {
      text = LineEnds.matching(text.isBlank() ? "{}\n" : text.stripTrailing() + "\n{}\n", text);
    }
    if (!(parse(text) instanceof ObjectNode object)) {
      throw new ConfigException(path + ": expected an object of settings");
    }
    root = object;
  }

  static SettingsFile read(Path path) {
    return new SettingsFile(path, Files.exists(path) ? Document.text(path) : null);
  }

  boolean existed() {
    return original != null;
  }

  String text() {
    return text;
  }

  JsonNode at(String key) {
    return root.at(key);
  }

  /** Sets a key, and makes the objects that lead to it. */
  void set(String key, JsonNode value) {
    JsonPointer pointer = JsonPointer.compile(key);
    if (root.at(pointer).equals(value)) {
      return;
    }
    ObjectNode expected = root.deepCopy();
    JsonPointer first = pointer;
    JsonNode added = value;
    while (root.at(first.head()).isMissingNode() || root.at(first.head()).isNull()) {
      added = root.objectNode().set(first.last().getMatchingProperty(), added);
      first = first.head();
    }
    JsonNode parent = expected.at(first.head());
    int index = first.last().getMatchingIndex();
    if (parent instanceof ObjectNode object) {
      object.set(first.last().getMatchingProperty(), added);
    } else if (parent instanceof ArrayNode list && index == list.size()) {
      list.add(added);
    } else if (parent instanceof ArrayNode list && index >= 0) {
      list.set(index, added);
    } else {
      throw new ConfigException(path + ": expected an object at " + words(first.head().toString()));
    }
    change(toml ? pointer : first, expected);
  }

  /** Adds an item to the end of a list. */
  void add(String key, JsonNode item) {
    JsonNode list = root.at(key);
    if (list.isMissingNode() || list.isNull()) {
      set(key, root.arrayNode().add(item));
    } else if (list.isArray()) {
      set(key + "/" + list.size(), item);
    } else {
      throw new ConfigException(path + ": expected a list at " + words(key));
    }
  }

  void remove(String key) {
    JsonPointer pointer = JsonPointer.compile(key);
    if (root.at(pointer).isMissingNode()) {
      return;
    }
    ObjectNode expected = root.deepCopy();
    if (expected.at(pointer.head()) instanceof ArrayNode list) {
      list.remove(pointer.last().getMatchingIndex());
    } else {
      ((ObjectNode) expected.at(pointer.head())).remove(pointer.last().getMatchingProperty());
    }
    change(pointer, expected);
  }

  /** Whether it has neither a setting nor a comment. */
  boolean isEmpty() {
    return text.isBlank() || text.strip().equals("{}");
  }

  /**
   * Writes the file if that changes it.
   *
   * @param secret whether only its owner may read it
   */
  boolean save(boolean secret) {
    boolean changed =
        !text.equals(original) && !(isEmpty() && (original == null || original.isBlank()));
    if (secret && (changed || !SafeFiles.isPrivate(path))) {
      SafeFiles.writePrivate(path, text);
    } else if (changed) {
      SafeFiles.write(path, text);
    }
    return changed;
  }

  /** A key as its user would write it. */
  static String words(String key) {
    return key.replaceFirst("^/", "").replace('/', '.');
  }

  private void change(JsonPointer key, ObjectNode expected) {
    try {
      JsonNode value = expected.at(key);
      boolean shorter = expected.at(key.head()).size() < root.at(key.head()).size();
      String changed =
          toml
              ? TomlText.with(text, key, expected)
              : shorter ? JsonText.without(text, key) : JsonText.with(text, key, value);
      if (parse(changed) instanceof ObjectNode read && same(read, expected)) {
        text = changed;
        root = read;
        return;
      }
    } catch (IOException | ConfigException unreadable) {
      // An edit that cannot be parsed is refused below, like one that reads back differently.
    }
    throw new ConfigException(
        path
            + ": "
            + words(key.toString())
            + " cannot be changed safely in this layout; look for a key that is given twice, or edit it yourself as --print shows");
  }

  // A TOML table that has no header of its own goes with its last key.
  private boolean same(ObjectNode read, ObjectNode expected) {
    ObjectNode vanished = expected.deepCopy();
    vanished
        .properties()
        .removeIf(
            each ->
                toml
                    && each.getValue().isObject()
                    && each.getValue().isEmpty()
                    && !read.has(each.getKey()));
    return read.equals(vanished);
  }

  private JsonNode parse(String content) {
    return Document.read(path, content, toml ? TomlText.TOML : ClientFile.JSON).json();
  }
}
