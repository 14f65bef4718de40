package dev.toolgate.config;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Puts an entry's stored secrets back where its replacement has left their masks untouched. Whoever
 * edits an entry may not know its secrets, so none may become visible or go to a new receiver.
 */
final class KeptSecrets {
  /**
   * The keys of a server or hook that decide who receives its secrets. A variable can name an
   * address, a proxy or code to load.
   */
  private static final List<String> RECEIVER =
      List.of(
          "command",
          "args",
          "cwd",
          "env",
          "url",
          "baseUrl",
          "host",
          "port",
          "tls",
          "certificate",
          "oauth");

  /**
   * Variables that can change without sending another's value elsewhere, as when a token is
   * replaced.
   */
  private static final Pattern INERT =
      Pattern.compile("(?i)(.*_)?(KEY|TOKEN|SECRET|PAT|LOG_?LEVEL)|.*PASSWORD");

  private KeptSecrets() {}

  /**
   * Returns a copy of {@code given} with no mask, or throws a {@code ConfigException}.
   *
   * @param stored the entry that it replaces, which is empty if there is none
   * @param hide gives an entry as it is shown
   */
  static ObjectNode restore(ConfigNode given, ObjectNode stored, UnaryOperator<ObjectNode> hide) {
    ObjectNode entry = given.json().deepCopy();
    Map<JsonPointer, ConfigNode> masks = new LinkedHashMap<>();
    findMasks(JsonPointer.empty(), given, masks);
    if (masks.isEmpty()) {
      return entry;
    }
    requireShownBy(stored.isEmpty() ? stored : hide.apply(stored), masks);
    for (JsonPointer at : masks.keySet()) {
      if (entry.at(at.head()) instanceof ArrayNode list) {
        list.set(at.last().getMatchingIndex(), stored.at(at));
      } else {
        entry.withObject(at.head()).set(at.last().getMatchingProperty(), stored.at(at));
      }
    }
    for (String key : RECEIVER) {
      if (!routing(entry, key).equals(routing(stored, key))) {
        throw given
            .get(key)
            .error(
                "has changed, and a hidden secret goes to no new address or command; type the secret in place of each "
                    + Masking.MASK);
      }
    }
    requireShownBy(hide.apply(entry), masks);
    return entry;
  }

  /** A digest of all in an entry that decides who receives its secrets. */
  static String receiver(JsonNode entry) {
    ObjectNode keys = JsonNodeFactory.instance.objectNode();
    RECEIVER.forEach(key -> keys.set(key, routing(entry, key)));
    return Digest.of(keys, "");
  }

  private static JsonNode routing(JsonNode entry, String key) {
    if (key.equals("oauth")) {
      return entry.path(key).path("tokenUrl");
    }
    if (!key.equals("env")) {
      return entry.path(key);
    }
    ObjectNode variables = JsonNodeFactory.instance.objectNode();
    entry
        .path(key)
        .propertyStream()
        .filter(pair -> !INERT.matcher(pair.getKey()).matches())
        .forEach(pair -> variables.set(pair.getKey(), pair.getValue()));
    return variables;
  }

  private static void requireShownBy(ObjectNode shown, Map<JsonPointer, ConfigNode> masks) {
    masks.forEach(
        (at, mask) -> {
          if (!mask.json().equals(shown.at(at))) {
            throw mask.error("holds " + Masking.MASK + " in a secret's place; give the secret");
          }
        });
  }

  private static void findMasks(
      JsonPointer at, ConfigNode node, Map<JsonPointer, ConfigNode> found) {
    if (node.json().isObject()) {
      node.entries().forEach((key, value) -> findMasks(at.appendProperty(key), value, found));
    } else if (node.json().isArray()) {
      List<ConfigNode> items = node.items();
      for (int i = 0; i < items.size(); i++) {
        findMasks(at.appendIndex(i), items.get(i), found);
      }
    } else if (node.json().asText().contains(Masking.MASK)) {
      found.put(at, node);
    }
  }
}
