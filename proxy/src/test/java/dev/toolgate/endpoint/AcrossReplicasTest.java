package dev.toolgate.endpoint;

import static dev.toolgate.endpoint.peer.Fixture.WATCHED;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A client's requests fall on two replicas, each with its own process of an older server. */
class AcrossReplicasTest {
  private static final String TOOL = "confirm_then_report";

  @AutoClose private static TestGateway first;
  @AutoClose private static TestGateway second;

  @BeforeAll
  static void start() {
    String yaml = Fixture.yaml(Fixture.OLDER) + Postgres.yaml();
    first = Fixture.ready(TestGateway.start(yaml));
    second = Fixture.ready(TestGateway.start(yaml));
  }

  @Test
  void sessionWorksAndEndsOnBoth() {
    Mcp client = Mcp.session(first, "agent", "{}");
    Events stream = client.listen();

    assertThat(client.at(second).call("test_simple_text").text()).isEqualTo("Simple");
    assertThat(client.at(second).send("DELETE", "").status()).isEqualTo(200);

    assertThat(stream.rest()).noneMatch(message -> message.has("id"));
    assertThat(client.request("ping", "{}").status()).isEqualTo(404);
  }

  @Test
  void answerFindsTheReplicaThatAsked() {
    Mcp client = Mcp.session(first, "agent", Mcp.ALL);
    Events call = client.call(TOOL);

    client.at(second).answer(call.next(), Mcp.YES);

    assertThat(call.text()).contains("accept");
  }

  @Test
  void cancellationFindsTheReplicaThatRunsTheCall() {
    Mcp client = Mcp.session(first, "agent", "{}");
    Events call =
        client.post(
            "{'jsonrpc':'2.0','id':'a b','method':'tools/call','params':{'name':'hang','_meta':{'progressToken':1}}}");
    call.next();

    client
        .at(second)
        .post("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':'a b'}}");

    assertThat(call.rest()).isEmpty();
    soon().until(() -> Fixture.cancelled(first, "hang"));
  }

  @Test
  void subscriptionFollowsTheSessionsOneStream() {
    String uri = "{'uri':'" + WATCHED + "'}";
    Mcp client = Mcp.session(first, "agent", "{}");
    Events replaced = client.listen();
    Events stream = client.at(second).listen();
    replaced.rest();

    client.request("resources/subscribe", uri).result();
    soon().until(() -> Fixture.watching(second));
    client.at(second).call("touch", uri).result();

    assertThat(stream.next().at("/params/uri").asText()).isEqualTo(WATCHED);
  }

  @Test
  void retryFindsItsParkedCallOnce() {
    String arguments = "{'mark':'parked'}";
    Mcp client = Mcp.stateless(first, "agent", Mcp.ALL);
    JsonNode asked = client.call(TOOL, arguments).result();

    List<JsonNode> answer = client.at(second).retry(TOOL, arguments, asked).rest();

    assertThat(answer.get(0).at("/params/progress").asInt()).isEqualTo(50);
    assertThat(TestClient.text(answer.get(1).path("result"))).contains("accept");
    assertThat(client.at(second).retry(TOOL, arguments, asked).errorCode()).isEqualTo(-32602);
    assertThat(Fixture.received(second, "tools/call", "parked")).isEmpty();
  }
}
