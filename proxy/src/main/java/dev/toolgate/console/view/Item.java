package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An API item as a template reads it. What is absent or null is empty. */
public record Item(JsonNode json) {
  public static List<Item> all(List<? extends JsonNode> items) {
    return items.stream().map(Item::new).toList();
  }

  /** What a form starts from: the named item, or with no name an empty one. */
  public static Item named(@Nullable String name, Function<String, JsonNode> find) {
    return new Item(name == null ? Json.object() : find.apply(name));
  }

  public String name() {
    return text("name");
  }

  public boolean has(String key) {
    return json.hasNonNull(key);
  }

  public String text(String key) {
    return json.path(key).asText("");
  }

  public boolean is(String key) {
    return json.path(key).asBoolean();
  }

  public Instant time(String key) {
    return Instant.parse(text(key));
  }

  public Item item(String key) {
    return new Item(json.path(key));
  }

  public List<Item> items(String key) {
    return json.path(key).valueStream().map(Item::new).toList();
  }

  public List<Item> first(int most, String key) {
    return json.path(key).valueStream().limit(most).map(Item::new).toList();
  }

  public List<String> texts(String key) {
    return json.path(key).valueStream().map(JsonNode::asText).toList();
  }

  /** A list as one line, where an absent list means all. */
  public String joined(String key) {
    return !has(key) ? "all" : json.path(key).isEmpty() ? "none" : String.join(", ", texts(key));
  }

  /** False for what the file defines, and what is built in. */
  public boolean editable() {
    return text("source").equals("api");
  }
}
