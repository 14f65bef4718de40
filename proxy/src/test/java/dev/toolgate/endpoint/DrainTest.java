package dev.toolgate.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DrainTest {
  @Test
  void drainRefusesNewCallsEndsListenersAndWaitsForCallsInFlight() {
    try (TestGateway gateway = Fixture.gateway(Fixture.OLDER)) {
      Drain drain = gateway.bean(Drain.class);
      Mcp client = Mcp.session(gateway, "agent", Mcp.ALL);
      Events listener =
          Mcp.stateless(gateway, "agent", "{}")
              .request("subscriptions/listen", "{'notifications':{}}");
      listener.next();
      Events call = client.call("confirm_then_report");
      JsonNode question = call.next();

      assertThat(drain.drain(Duration.ofMillis(100))).isFalse();
      assertThat(listener.result().path("resultType").asText()).isEqualTo("complete");
      assertThat(client.call("echo").status()).isEqualTo(503);
      client.answer(question, Mcp.YES);

      assertThat(drain.drain(Duration.ofSeconds(20))).isTrue();
      assertThat(call.text()).contains("accept");
    }
  }
}
