package dev.toolgate.endpoint.stateless;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A stateless client in front of an older server. */
class StatelessTest {
  private static final String TOOL = "confirm_then_report";

  @AutoClose private static final TestGateway gateway = Fixture.gateway(Fixture.OLDER);
  private static final Mcp client = Mcp.stateless(gateway, "agent", Mcp.ALL);

  @Test
  void resultGainsOnlyWhatTheRevisionRequires() {
    JsonNode result =
        client
            .call(
                "reply",
                "{'result':{'content':[],'resultType':'input_required','_meta':{'k':1},'x':[]}}")
            .result();

    assertThat(result.at("/_meta/io.modelcontextprotocol~1serverInfo/name").asText())
        .isEqualTo("toolgate");
    result.withObjectProperty("_meta").retain("k");
    assertThat(result)
        .isEqualTo(json("{'content':[],'resultType':'complete','_meta':{'k':1},'x':[]}"));
  }

  @Test
  void listsAreNotToBeSharedOrKept() {
    JsonNode result = client.request("tools/list", "{}").result();

    assertThat(result.path("cacheScope").asText()).isEqualTo("private");
    assertThat(result.path("ttlMs").asInt(-1)).isZero();
  }

  @Test
  void mirroredArgumentMustAgreeWithTheBody() {
    String tool = "test_mirrored_header";
    String korea = "{'region':'한'}";

    assertThat(client.call(tool, korea).errorCode()).isEqualTo(-32020);
    assertThat(client.with("Mcp-Param-Region", "eu").call(tool, korea).status()).isEqualTo(400);
    assertThat(client.with("Mcp-Param-Region", "eu").call(tool).status()).isEqualTo(400);
    assertThat(client.with("Mcp-Param-Region", "=?base64?7ZWc?=").call(tool, korea).text())
        .contains("한");
  }

  @Test
  void logsComeOnlyAtTheLevelThatTheRequestNames() {
    String call = "{'name':'test_logging_tool','_meta':{'io.modelcontextprotocol/logLevel':'%s'}}";

    assertThat(client.call("test_logging_tool").rest()).hasSize(1);
    assertThat(client.request("tools/call", call.formatted("warning")).rest()).hasSize(2);
    assertThat(client.request("tools/call", call.formatted("debug")).rest()).hasSize(3);
    assertThat(client.request("tools/call", call.formatted("loud")).errorCode()).isEqualTo(-32602);
  }

  @Test
  void disconnectCancels() {
    try (Events call = client.call("hang", "{'mark':'closed'}")) {
      call.next();
    }

    soon().until(() -> Fixture.cancelled(gateway, "closed"));
  }

  @Test
  void parkedCallIsSentOnceAndItsStateWorksOnceForThatCallAlone() {
    String arguments = "{'mark':'parked'}";
    JsonNode asked = client.call(TOOL, arguments).result();
    assertThat(asked.path("resultType").asText()).isEqualTo("input_required");

    assertThat(client.as("other").retry(TOOL, arguments, asked).errorCode()).isEqualTo(-32602);
    assertThat(client.retry(TOOL, "{'mark':'else'}", asked).errorCode()).isEqualTo(-32602);
    assertThat(client.retry("echo", arguments, asked).errorCode()).isEqualTo(-32602);
    List<JsonNode> answer = client.retry(TOOL, arguments, asked).rest();

    assertThat(answer.get(0).at("/params/progressToken").asText()).isEqualTo("again");
    assertThat(TestClient.text(answer.get(1).path("result"))).contains("accept");
    assertThat(client.retry(TOOL, arguments, asked).errorCode()).isEqualTo(-32602);
    assertThat(Fixture.received(gateway, "tools/call", "parked")).hasSize(1);
  }

  @Test
  void unansweredQuestionIsAskedAgainUnderNewState() {
    JsonNode asked = client.call(TOOL).result();
    JsonNode again =
        client
            .retry(TOOL, "{}", json("{}").set("requestState", asked.get("requestState")))
            .result();

    assertThat(again.get("inputRequests")).isEqualTo(asked.get("inputRequests"));
    assertThat(again.get("requestState")).isNotEqualTo(asked.get("requestState"));
    assertThat(client.retry(TOOL, "{}", again).text()).contains("accept");
  }

  @Test
  void parkedCallExpiresAndIsCancelled() {
    String arguments = "{'mark':'expired'}";
    JsonNode asked = client.call("confirm_or_hang", arguments).result();
    gateway.clock().advance(SuspendedCalls.PATIENCE.plusSeconds(1));

    assertThat(client.retry("confirm_or_hang", arguments, asked).errorCode()).isEqualTo(-32602);
    soon().until(() -> Fixture.cancelled(gateway, "expired"));
  }

  @Test
  void errorThatAsksForAVisitBecomesInputRequired() {
    String error =
        "{'error':{'code':-32042,'message':'m','data':{'elicitations':[{'mode':'url','url':'https://a.example','message':'Go','elicitationId':'e'}]}}}";

    JsonNode result =
        Mcp.stateless(gateway, "agent", "{'elicitation':{'url':{}}}").call("reply", error).result();

    assertThat(result.at("/inputRequests/visit-0/params"))
        .isEqualTo(json("{'mode':'url','url':'https://a.example','message':'Go'}"));
    assertThat(client.call("reply", error).errorCode()).isEqualTo(-32021);
  }
}
