package dev.toolgate.policy.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file of {@code profiles/}, whose keys {@code docs/tools.md} describes. */
record Profile(JsonNode data) {
  static final Profile NONE = new Profile(MissingNode.getInstance());

  @Nullable ToolKind kind(String tool) {
    return kindIn(entry(tool));
  }

  Map<String, Meaning> meanings(String tool) {
    Map<String, Meaning> meanings = meaningsIn(data.path("arguments"));
    meanings.putAll(meaningsIn(entry(tool).path("arguments")));
    return meanings;
  }

  /** The argument without which the tool reads its working directory; empty if it always does. */
  @Nullable String readsCwdWithout(String tool) {
    return entry(tool).path("readsCwdWithout").textValue();
  }

  boolean guesses() {
    return !data.path("unmentioned").asText().equals("text");
  }

  List<Condition> conditions(String tool) {
    return Stream.of(data, entry(tool))
        .flatMap(owner -> owner.path("when").valueStream())
        .map(
            when ->
                new Condition(
                    patternsIn(when.path("if")),
                    patternsIn(when.path("unless")),
                    kindIn(when),
                    Selectors.of(meaningsIn(when.path("arguments")), Set.of())))
        .toList();
  }

  @Nullable ProgramCall program(String tool) {
    JsonNode entry = entry(tool);
    return entry.has("argv")
        ? new ProgramCall(
            List.copyOf(ToolData.strings(entry.path("argv"))), meaningsIn(entry.path("options")))
        : null;
  }

  @Nullable ListingFilter listing(String tool) {
    String name = entry(tool).path("listing").textValue();
    if (name == null) {
      return null;
    }
    JsonNode listing = data.required("listings").required(name);
    return new ListingFilter(listing, findIn(listing));
  }

  private JsonNode entry(String tool) {
    return data.path("tools").path(tool);
  }

  private static @Nullable ToolKind kindIn(JsonNode owner) {
    String kind = owner.path("kind").textValue();
    return kind == null ? null : Words.constant(ToolKind.class, kind);
  }

  private Map<String, Meaning> meaningsIn(JsonNode arguments) {
    Map<String, Meaning> meanings = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> argument : arguments.properties()) {
      JsonNode value = argument.getValue();
      Meaning meaning = Meaning.parse(value.path("is").asText(value.asText()), findIn(value));
      for (String name : argument.getKey().split(" ", -1)) {
        meanings.put(name, meaning);
      }
    }
    return meanings;
  }

  private Map<String, Pattern> patternsIn(JsonNode tests) {
    Map<String, Pattern> patterns = new LinkedHashMap<>();
    tests.forEachEntry((names, pattern) -> patterns.put(names, pattern(pattern.asText())));
    return patterns;
  }

  private @Nullable Pattern findIn(JsonNode owner) {
    return owner.has("find") ? pattern(owner.path("find").asText()) : null;
  }

  /** {@code @name} is one of the profile's {@code patterns}, where a list gives alternatives. */
  private Pattern pattern(String text) {
    List<String> alternatives =
        text.startsWith("@")
            ? Fields.texts(data.required("patterns").required(text.substring(1)))
            : List.of(text);
    return Pattern.compile(String.join("|", alternatives), Pattern.DOTALL);
  }
}
