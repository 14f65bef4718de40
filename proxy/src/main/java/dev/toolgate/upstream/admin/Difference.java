package dev.toolgate.upstream.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One place at which two definitions differ.
 *
 * @param path a JSON pointer
 * @param before null if the member is new
 * @param after null if it has gone
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Difference(String path, @Nullable JsonNode before, @Nullable JsonNode after) {
  static List<Difference> between(JsonNode before, JsonNode after) {
    List<Difference> found = new ArrayList<>();
    compare("", before, after, found);
    return found;
  }

  private static void compare(
      String path, @Nullable JsonNode before, @Nullable JsonNode after, List<Difference> found) {
    if (before instanceof ObjectNode one && after instanceof ObjectNode other) {
      Stream.concat(one.propertyStream(), other.propertyStream())
          .map(Map.Entry::getKey)
          .distinct()
          .forEach(
              key ->
                  compare(
                      path + "/" + key.replace("~", "~0").replace("/", "~1"),
                      one.get(key),
                      other.get(key),
                      found));
    } else if (!Objects.equals(before, after)) {
      found.add(new Difference(path, before, after));
    }
  }
}
