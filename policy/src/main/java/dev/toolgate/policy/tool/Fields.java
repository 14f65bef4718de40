package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One object among a call's arguments, with what is declared about its fields. */
final class Fields {
  private final JsonNode object;
  private final @Nullable Selectors selectors;
  private final Schema schema;
  private final boolean declared;
  private @Nullable Map<String, List<String>> spellings;

  Fields(JsonNode object, @Nullable Selectors selectors, Schema schema) {
    this(object, selectors, schema, true);
  }

  private Fields(JsonNode object, @Nullable Selectors selectors, Schema schema, boolean declared) {
    this.object = object;
    this.selectors = selectors;
    this.schema = schema;
    this.declared = declared;
  }

  /** The fields of an object that is the value of this key, or an item of it. */
  Fields enter(String key, JsonNode inner) {
    return new Fields(inner, selectors(key), schema.child(key), declares(key));
  }

  Set<Map.Entry<String, JsonNode>> all() {
    return object.properties();
  }

  JsonNode get(String key) {
    return object.path(key);
  }

  Schema schema() {
    return schema;
  }

  @Nullable Selectors selectors(String key) {
    return selectors == null ? null : selectors.child(key);
  }

  /**
   * Whether the server can be trusted to read this key. A profile was written from one version of a
   * server, so its word counts only while the running server's schema is not known.
   */
  boolean declares(String key) {
    if (!declared || schema.has(key)) {
      return declared;
    }
    Selectors exact = selectors == null ? null : selectors.exactly(key);
    return exact != null && (exact.configured() || (!schema.known() && exact.dependable()));
  }

  /** The keys that are this name in any letter case, as a server written in Go would take them. */
  List<String> spellings(String name) {
    if (spellings == null) {
      spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (Map.Entry<String, JsonNode> field : all()) {
        spellings.computeIfAbsent(field.getKey(), key -> new ArrayList<>(1)).add(field.getKey());
      }
    }
    return spellings.getOrDefault(name, List.of());
  }

  List<String> spellings(Iterable<String> names) {
    List<String> keys = new ArrayList<>(0);
    names.forEach(name -> keys.addAll(spellings(name)));
    return keys;
  }

  /** The texts in a value at any depth, with the keys of its objects. */
  static List<String> texts(JsonNode value) {
    List<String> texts = new ArrayList<>(1);
    collect(value, texts);
    return texts;
  }

  private static void collect(JsonNode value, List<String> texts) {
    if (value.isValueNode()) {
      texts.add(value.asText());
    }
    value.fieldNames().forEachRemaining(texts::add);
    value.forEach(item -> collect(item, texts));
  }
}
