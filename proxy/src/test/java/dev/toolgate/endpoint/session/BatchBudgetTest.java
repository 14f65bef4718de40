package dev.toolgate.endpoint.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchBudgetTest {
  private final BatchBudget room = new BatchBudget();

  private void assertKept(JsonNode response) {
    assertThat((Object) room.admit(response)).isSameAs(response);
  }

  @Test
  void largeAnswersPastTheLimitAreWithheldAndSmallOnesStillCome() {
    String tenMebibytes = "x".repeat(10 << 20);
    for (int id = 1; id <= 6; id++) {
      assertKept(Json.object().put("id", id).put("result", tenMebibytes));
    }
    JsonNode seventh = room.admit(Json.object().put("id", 7).put("result", tenMebibytes));
    assertThat(seventh.path("id").intValue()).isEqualTo(7);
    assertThat(seventh.has("result")).isFalse();
    assertThat(seventh.at("/error/message").asText()).contains("was carried out", "64 MiB");
    assertKept(Json.object().put("id", 8).put("result", "small"));
    assertThat(room.admit(null)).isNull();
  }

  @Test
  void manyValuesCountThoughTheirTextIsShortAndTheFirstAnswerAlwaysFits() {
    ArrayNode zeros = Json.array();
    for (int i = 0; i < 1_100_000; i++) {
      zeros.add(0);
    }
    assertKept(Json.object().put("id", 1).set("result", zeros));
    assertThat(room.admit(Json.object().put("id", 2).set("result", zeros)).has("error")).isTrue();
    assertKept(Json.object().put("id", 3).put("result", "small"));
  }

  @Test
  void aClientGetsOneOfTwoLargeAnswersAndTheSmallOne() {
    String yaml =
        "mcpServers:\n  up: %s\npolicies:\n  agent: {mode: auto}"
            .formatted(Peers.entry(Peers.NODE_DIR.resolve("heavy.mjs")));
    String call =
        "{'jsonrpc':'2.0','id':%d,'method':'tools/call','params':{'name':'mcp__up__big','arguments':{'bytes':%d}}}";
    int large = 33 << 20;
    List<String> calls =
        List.of(call.formatted(1, large), call.formatted(2, large), call.formatted(3, 10));
    try (TestGateway gateway = TestGateway.start(yaml)) {
      JsonNode answers =
          Mcp.bare(gateway, "agent").initialized("2025-03-26", "{}").postWhole(calls.toString());

      assertThat(answers.valueStream().map(one -> TestClient.text(one.path("result")).length()))
          .containsExactlyInAnyOrder(large, 0, 10);
      assertThat(answers.findValuesAsText("message"))
          .singleElement()
          .asString()
          .contains("withheld");
    }
  }
}
