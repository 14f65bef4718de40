package dev.toolgate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.json.Json;
import dev.toolgate.testing.TestGateway;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExcerptTest {
  private static final String SECRET = TestGateway.token("boss");

  @AutoClose static final TestGateway GATEWAY = TestGateway.start("");

  private static Excerpt excerpt(JsonNode tree) {
    return Excerpt.of(tree, json -> GATEWAY.bean(Redactor.class).arguments(json, CallMask.NONE));
  }

  @Test
  void whatFitsIsOnlyMasked() {
    assertThat(excerpt(Json.read("{\"a\": [1, null, \"" + SECRET + "\"]}")))
        .isEqualTo(new Excerpt(Json.read("{\"a\": [1, null, \"[secret]\"]}"), true));
  }

  @Test
  void aLongMemberHidesNoShortOneAndTheOrderStays() {
    ObjectNode call = Json.object().put("content", "lorem ".repeat(100_000)).put("path", "/srv/a");
    Excerpt kept = excerpt(call);
    assertThat(kept.whole()).isFalse();
    assertThat(Json.text(kept.json()))
        .startsWith("{\"content\":\"lorem lorem")
        .endsWith("[cut]\",\"path\":\"/srv/a\"}")
        .hasSizeBetween(Excerpt.BYTES - 100, Excerpt.BYTES);
    assertThat(Json.text(Excerpt.identify(call)))
        .isEqualTo(
            "{\"bytes\":%d,\"sha256\":\"%s\"}",
            Json.bytes(call).length, Hashes.sha256Hex(Json.bytes(call)));
  }

  @Test
  void noShapeIsMuchLargerThanTheBound() {
    Random random = new Random(1);
    for (int round = 0; round < 60; round++) {
      JsonNode kept = excerpt(tree(random, 1 + random.nextInt(3), 3000)).json();
      assertThat(Json.bytes(kept).length).as("round " + round).isLessThan(Excerpt.BYTES + 200);
    }
    JsonNode deep = TextNode.valueOf("x".repeat(50_000));
    for (int level = 0; level < 190; level++) {
      deep = Json.object().<ObjectNode>set("k".repeat(300), deep).put("l".repeat(1000), 1);
    }
    assertThat(Json.bytes(excerpt(deep).json()).length).isLessThan(Excerpt.BYTES + 1000);
  }

  private static JsonNode tree(Random random, int depth, int nodes) {
    if (depth == 0 || nodes <= 1) {
      return random.nextInt(4) == 0
          ? Json.read("1".repeat(1 << random.nextInt(15)))
          : TextNode.valueOf(text(random));
    }
    int members = Math.min(nodes, 1 << random.nextInt(12));
    ArrayNode array = Json.array();
    IntStream.range(0, members).forEach(n -> array.add(tree(random, depth - 1, nodes / members)));
    ObjectNode object = Json.object();
    array.forEach(value -> object.set(object.size() + text(random), value));
    return random.nextBoolean() ? array : object;
  }

  private static String text(Random random) {
    return List.of("a ", "\0", "\"", "한", "😀")
        .get(random.nextInt(5))
        .repeat(random.nextInt(50) == 0 ? 9000 : random.nextInt(20));
  }

  @Test
  void aSecretIsMaskedWhereverACutWouldSplitIt() {
    // Masks are shorter than secrets, so text from the edge of what was masked moves into the
    // excerpt.
    for (int shift = 0; shift <= SECRET.length(); shift += 6) {
      for (String text :
          List.of(
              " ".repeat(shift) + (SECRET + " ").repeat(5000),
              " ".repeat(Excerpt.BYTES - 60 + shift) + SECRET + " ".repeat(100_000))) {
        assertThat(Json.text(excerpt(Json.object().put("text", text).put(text, 1)).json()))
            .doesNotContain("bos");
        assertThat(Json.text(excerpt(Json.object().put("text", text)).json()))
            .doesNotContain("bos");
      }
    }
  }

  @Test
  void aValueIsMaskedByANameThatTheExcerptLeavesOut() {
    ObjectNode variable = Json.object().put("value", "hunter2hunter2");
    IntStream.range(0, 5000).forEach(n -> variable.put("filler" + n, "x".repeat(40)));
    assertThat(Json.text(excerpt(variable.put("name", "API_KEY")).json()))
        .contains("\"value\"")
        .doesNotContain("API_KEY", "hunter2");
  }
}
