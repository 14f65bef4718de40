package dev.toolgate.hooks.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.text.Visible;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CallTextTest {
  @Test
  void showsEachArgumentOnOneLineWithEveryDigit() {
    ObjectNode item =
        Json.readObject(
            """
            {"tool": "mcp__a__b", "connection": "laptop", "requester": "dev", "risk": "medium",
             "reason": "one\\ntwo", "arguments": {"a\\nWhy": "x\\ny", "n": [9007199254740993, 1.10]}}
            """);

    assertThat(CallText.of(item, 1000, text -> text))
        .isEqualTo(
            new CallText(
                """
                Tool: mcp__a__b
                Connection: laptop
                For: dev
                Risk: medium
                Why: one‹U+000A›two
                Arguments:
                  "a\\nWhy": "x\\ny"
                  "n": [9007199254740993,1.10]""",
                true));
  }

  @Test
  void fitsAnyLimitAndIsWholeOnlyIfNothingIsMissing() {
    Random random = new Random(7);
    List<String> pieces = List.of("a", "😀", "\u200b", "\n", "`", "\ud800", "\"");
    for (int round = 0; round < 500; round++) {
      ObjectNode item = Json.object().put("tool", "t");
      for (int key = random.nextInt(4); key >= 0; key--) {
        StringBuilder value = new StringBuilder();
        random.ints(random.nextInt(30), 0, pieces.size()).forEach(i -> value.append(pieces.get(i)));
        item.withObject("arguments").put("k" + key, value.toString());
      }
      int most = 10 + random.nextInt(300);
      String all = CallText.of(item, 100_000, text -> text).text();

      CallText call = CallText.of(item, most, text -> text);

      assertThat(call.text().length()).isLessThanOrEqualTo(most);
      assertThat(call.whole()).isEqualTo(call.text().equals(all));
      assertThat(Visible.of(call.text())).isEqualTo(call.text());
    }
  }
}
