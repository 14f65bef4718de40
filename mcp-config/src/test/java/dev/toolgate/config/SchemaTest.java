package dev.toolgate.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.toolgate.config.read.Document;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The loader's own errors list what it takes, so the schema is compared with those. */
class SchemaTest {
  private static final Path FILE = Path.of("../docs/toolgate.schema.json");
  private static final JsonNode SCHEMA =
      Document.read(FILE, Document.text(FILE), new ObjectMapper()).json();
  private static final ObjectNode SAMPLE = Samples.object(Samples.EVERYTHING);

  private final Set<JsonNode> compared = Collections.newSetFromMap(new IdentityHashMap<>());

  @Test
  void anEditorAcceptsWhatLoadsAndMarksWhatDoesNot() {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(SCHEMA);
    assertThat(schema.validate(SAMPLE)).isEmpty();
    assertThat(schema.validate(Samples.object("policies: {p: {mode: '${MODE}', guardian: off}}")))
        .isEmpty();
    for (String wrong :
        List.of(
            "policy: {}",
            "policies: {p: {mode: x}}",
            "mcpServers: {s: {}}",
            "hooks: {h: {type: push, url: x}}")) {
      assertThat(schema.validate(Samples.object(wrong))).as(wrong).isNotEmpty();
    }
  }

  @Test
  void theSchemaHasExactlyTheLoadersKeysAndWords() {
    walk(SCHEMA, JsonPointer.empty());
    unreached(SCHEMA);
  }

  private void unreached(JsonNode schema) {
    if (schema.path("additionalProperties").isBoolean()) {
      assertThat(compared.contains(schema))
          .as("everything.yaml has an example of %s", schema)
          .isTrue();
    }
    schema.forEach(this::unreached);
  }

  private void walk(JsonNode schema, JsonPointer at) {
    JsonNode value = SAMPLE.at(at);
    if (schema.has("$ref")) {
      walk(SCHEMA.at(schema.get("$ref").asText().substring(1)), at);
    }
    schema.path("anyOf").forEach(option -> walk(option, at));
    for (JsonNode branch : schema.path("allOf")) {
      if (branch.at("/if/properties/type/const").equals(value.get("type"))) {
        walk(branch.get("then"), at);
      }
    }
    if (schema.has("enum") && value.isTextual() && compared.add(schema)) {
      List<String> words =
          schema
              .get("enum")
              .valueStream()
              .map(JsonNode::asText)
              .filter(word -> !word.equals("stdio"))
              .toList();
      assertThat(expectedAfter(file -> replace(file, at)))
          .as("%s", at)
          .containsExactlyInAnyOrderElementsOf(words);
    }
    if (value.isObject()
        && schema.path("additionalProperties").isBoolean()
        && compared.add(schema)) {
      assertThat(expectedAfter(file -> file.withObject(at).put("zzzzzz", 1)))
          .as("%s", at)
          .containsExactlyInAnyOrderElementsOf(
              schema.get("properties").propertyStream().map(Map.Entry::getKey).toList());
    }
    value.forEachEntry(
        (key, child) ->
            walk(
                schema.path("properties").has(key)
                    ? schema.get("properties").get(key)
                    : schema.path("additionalProperties"),
                at.appendProperty(key)));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      walk(schema.path("items"), at.appendIndex(i));
    }
  }

  private static void replace(ObjectNode file, JsonPointer at) {
    if (file.at(at.head()) instanceof ArrayNode list) {
      list.add("zzzzzz");
    } else {
      file.withObject(at.head()).put(at.last().getMatchingProperty(), "zzzzzz");
    }
  }

  private static String[] expectedAfter(Consumer<ObjectNode> mistake) {
    ObjectNode file = SAMPLE.deepCopy();
    mistake.accept(file);
    String message = catchThrowable(() -> Samples.parse(file.toString())).getMessage();
    return message.replaceFirst(".*expected one of ", "").split(", ");
  }
}
