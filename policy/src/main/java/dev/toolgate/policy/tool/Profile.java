package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.toolgate.policy.model.ToolKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One file of {@code profiles/}. Its {@code tools} have a {@code kind}, {@code arguments} and
 * perhaps a {@code listing}. Its own {@code arguments} hold for every tool, even one added later.
 * {@code "unmentioned": "text"} marks a server that touches no local file and runs no command.
 */
record Profile(JsonNode data) {
  static final Profile NONE = new Profile(MissingNode.getInstance());

  @Nullable ToolKind kind(String tool) {
    String kind = entry(tool).path("kind").textValue();
    return kind == null ? null : ToolKind.valueOf(kind.toUpperCase(Locale.ROOT));
  }

  Map<String, Meaning> meanings(String tool) {
    Map<String, Meaning> meanings = new LinkedHashMap<>();
    for (JsonNode owner : List.of(data, entry(tool))) {
      for (Map.Entry<String, JsonNode> argument : owner.path("arguments").properties()) {
        meanings.put(argument.getKey(), Meaning.parse(argument.getValue().asText()));
      }
    }
    return meanings;
  }

  boolean guesses() {
    return !data.path("unmentioned").asText().equals("text");
  }

  @Nullable ListingFilter listing(String tool) {
    String name = entry(tool).path("listing").textValue();
    return name == null ? null : new ListingFilter(data.required("listings").required(name));
  }

  private JsonNode entry(String tool) {
    return data.path("tools").path(tool);
  }
}
