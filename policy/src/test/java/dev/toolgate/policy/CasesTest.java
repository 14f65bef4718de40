package dev.toolgate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.policy.text.DataFile;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The model-labelled cases, each of which is judged and never run. */
class CasesTest {
  static List<String> files() {
    return Case.FILES;
  }

  @ParameterizedTest
  @MethodSource("files")
  void eachCaseHasItsOutcome(String file) {
    List<Case> cases = Case.in(file);
    StringBuilder wrong = new StringBuilder();
    for (Case each : cases) {
      Evaluation decision = each.decide();
      if (!Case.outcome(decision).equals(each.outcome())) {
        wrong.append(
            "\n[%s] %s, not %s (%s): %s"
                .formatted(
                    each.policy(),
                    each.outcome(),
                    Case.outcome(decision),
                    decision.decisive().rule(),
                    each.text().replace('\n', '⏎')));
      }
    }
    assertThat(cases).isNotEmpty();
    assertThat(wrong.toString()).withFailMessage(wrong::toString).isEmpty();
  }

  /** These are in the form that {@code toolgate check --batch} reads. */
  @Test
  void eachBatchLineHasItsVerdict() {
    assertThat(DataFile.lines("cases/firewall.jsonl"))
        .isNotEmpty()
        .allSatisfy(
            line -> {
              JsonNode json = Fixtures.json(line);
              String form = Stream.of("command", "read", "write").filter(json::has).toList().get(0);
              Fixtures.Call call = Fixtures.call(form, json.get(form).asText(), "/srv/app", true);
              assertThat(call.under(Fixtures.policy(json.path("policy").asText("open"))).verdict())
                  .hasToString(json.get("expect").asText());
            });
  }
}
