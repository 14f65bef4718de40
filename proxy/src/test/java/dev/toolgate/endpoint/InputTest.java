package dev.toolgate.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A server's questions reach the client that caused them, whatever the generation of each. */
class InputTest {
  private static final String TOOL = "confirm_then_report";
  private static final String TWO_ROUNDS = "test_input_required_result_multi_round";

  @Nested
  class FromAnOlderServer extends Cases {
    FromAnOlderServer() {
      super(Fixture.OLDER);
    }

    @Test
    void aConnectionParksAHundredCallsAndAnAnswerMakesRoom() {
      Mcp client = Mcp.stateless(gateway, "agent", Mcp.ALL);
      List<JsonNode> parked =
          Stream.generate(() -> client.call(TOOL)).limit(100).toList().stream()
              .map(Events::result)
              .toList();
      assertThat(client.call(TOOL).errorCode()).isEqualTo(-32603);

      parked.stream().map(asked -> client.retry(TOOL, "{}", asked)).toList().forEach(Events::rest);

      assertThat(client.retry(TOOL, "{}", client.call(TOOL).result()).text()).contains("accept");
    }
  }

  @Nested
  class FromAStatelessServer extends Cases {
    FromAStatelessServer() {
      super(Fixture.STATELESS);
    }

    @Test
    void olderClientGetsFormsThatItAccepts() {
      Mcp client = Mcp.session(gateway, "agent", "{}");

      assertThat(client.call("list_of_numbers").result().get("structuredContent"))
          .isEqualTo(TestClient.json("{'result':[1,2]}"));
      assertThat(client.request("tools/list", "{}").result().findValues("outputSchema"))
          .noneMatch(schema -> schema.path("type").asText().equals("array"));
      assertThat(client.request("resources/read", "{'uri':'test://none'}").errorCode())
          .isEqualTo(-32002);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Cases {
    private final String revision;
    TestGateway gateway;

    Cases(String revision) {
      this.revision = revision;
    }

    @BeforeAll
    void start() {
      gateway = Fixture.gateway(revision);
    }

    @AfterAll
    void stop() {
      gateway.close();
    }

    @Test
    void sessionIsAskedOnTheCallsStreamAndOnlyItCanAnswer() {
      Mcp client = Mcp.session(gateway, "agent", Mcp.ALL);
      Events call = client.call(TOOL);
      JsonNode question = call.next();
      assertThat(question.path("method").asText()).isEqualTo("elicitation/create");

      Mcp.session(gateway, "agent", Mcp.ALL).answer(question, "{'action':'decline'}");
      assertThat(client.answer(question, Mcp.YES)).isEqualTo(202);

      assertThat(call.text()).contains("accept");
    }

    @Test
    void clientIsNotAskedWhatItHasNotDeclared() {
      List<JsonNode> answer = Mcp.session(gateway, "agent", "{'roots':{}}").call(TOOL).rest();

      assertThat(answer).singleElement().matches(response -> response.has("error"));
      assertThat(Mcp.stateless(gateway, "agent", "{'roots':{}}").call(TOOL).errorCode())
          .isEqualTo(-32021);
    }

    @Test
    void sessionsAnswersContinueOneApproval() {
      Mcp client = Mcp.session(gateway, "careful", Mcp.ALL);
      approve(client);

      Events call = client.call(TWO_ROUNDS);
      client.answer(call.next(), Mcp.YES);
      client.answer(call.next(), Mcp.YES);

      assertThat(call.text()).contains("step1", "step2");
      assertThat(decision(client).path("status").asText()).isEqualTo("pending");
    }

    @Test
    void statelessRetriesContinueOneApproval() {
      Mcp client = Mcp.stateless(gateway, "careful", Mcp.ALL);
      approve(client);

      JsonNode first = client.call(TWO_ROUNDS).result();
      JsonNode second = client.retry(TWO_ROUNDS, "{}", first).result();

      assertThat(client.retry(TWO_ROUNDS, "{}", second).text()).contains("step1", "step2");
      assertThat(client.retry(TWO_ROUNDS, "{}", second).errorCode()).isEqualTo(-32602);
      assertThat(decision(client).path("status").asText()).isEqualTo("pending");
    }

    @Test
    void aWaitThatRunsTheCallCarriesItsQuestionsToo() {
      Mcp client = Mcp.stateless(gateway, "careful", Mcp.ALL);
      String wait = "{'id': '%s', 'run': true}".formatted(decision(client).path("id").asText());
      approve(client);
      JsonNode first = client.call("approval_wait", wait).result();
      JsonNode second = client.retry("approval_wait", wait, first).result();
      assertThat(client.retry("approval_wait", wait, second).text()).contains("step1", "step2");
      assertThat(client.retry("approval_wait", wait, second).errorCode()).isEqualTo(-32602);
    }

    private void approve(Mcp client) {
      assertThat(gateway.approve(decision(client).path("id").asText()).status()).isEqualTo(200);
    }

    private static JsonNode decision(Mcp client) {
      return TestClient.decision(client.call(TWO_ROUNDS).result());
    }
  }
}
