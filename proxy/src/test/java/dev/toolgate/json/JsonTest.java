package dev.toolgate.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.text.Visible;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static JsonNode request(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return Json.readRequest(bytes, 0, bytes.length);
  }

  @Test
  void numbersAndTheOrderOfKeysPassAsWritten() {
    String text =
        "{\"z\":[9007199254740993,1.10,1e5,-0,0.0000001,1E+999999999,123456789012345678901234567890],\"a\":null}";
    assertThat(Json.text(request(text))).isEqualTo(text);
  }

  @Property(seed = "1", tries = 200)
  void anyStringSurvivesARoundTrip(@ForAll char[] characters) {
    String text = new String(characters) + "\ud800";
    assertThat(Json.read(Json.bytes(TextNode.valueOf(text))).textValue()).isEqualTo(text);
  }

  @Test
  void aDigestIgnoresTheOrderOfKeysAndNothingElse() {
    assertThat(Json.digest(Json.read("{\"a\":{\"x\":1,\"y\":2},\"b\":2}")))
        .isEqualTo(Json.digest(Json.read("{\"b\":2,\"a\":{\"y\":2,\"x\":1}}")));
    assertThat(
            Stream.of("1", "1.0", "1.00", "\"1\"", "[1,2]", "[2,1]")
                .map(Json::read)
                .map(Json::digest))
        .doesNotHaveDuplicates();
  }

  @Test
  void aRequestMayNotRepeatAKeyHoweverItIsSpelt() {
    assertThatThrownBy(() -> request("{\"a\":{\"path\":null,\"p\\u0061th\":2}}"))
        .hasMessageContaining("Duplicate")
        .hasMessageContaining("path");
  }

  @Test
  void limitsAreNamed() {
    assertThat(request("[".repeat(200) + "]".repeat(200)).isArray()).isTrue();
    assertThatThrownBy(() -> request("[".repeat(201) + "]".repeat(201)))
        .hasMessageContaining("limit of 200");
    assertThatThrownBy(() -> request("[" + "0,".repeat(1_000_000) + "0]"))
        .hasMessageContaining("limit of 1000000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "{} {}", "{\"token\": hunter2}", "[1,]", "01"})
  void aSyntaxErrorQuotesNothing(String text) {
    assertThatThrownBy(() -> request(text))
        .isInstanceOf(BadJson.class)
        .hasMessageStartingWith("Invalid JSON")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void invisibleCharactersAreShown() {
    assertThat(Visible.of("a\u202eb\u001b[2J\u00a0\udb40\udc41\n한"))
        .isEqualTo("a‹U+202E›b‹U+001B›[2J‹U+00A0›‹U+E0041›\n한");
  }
}
