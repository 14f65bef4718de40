package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Calls that outlast their server's first answer, with {@code patient.mjs} in both generations and
 * over both transports.
 */
class TasksAndPagesTest {
  private static final String ASKABLE = "{'elicitation':{'form':{},'url':{}}}";
  @AutoClose private static UpstreamFixture web;
  @AutoClose private static TestGateway gateway;
  private static Mcp session;
  private static Mcp stateless;

  @BeforeAll
  static void start() {
    web = UpstreamFixture.serve("patient.mjs", "", "");
    Path script = Path.of(UpstreamFixture.script("patient.mjs"));
    gateway =
        TestGateway.start(
            """
        mcpServers:
          old: %s
          new: %s
          oldweb: {url: "%s"}
          newweb: {url: "%s"}
          hasty: {url: "%s", timeout: 1s}
        policies:
          free: {mode: auto}
          careful: {mode: default, approval: {secondFactor: optional}}
        """
                .formatted(
                    Peers.entry(script, Fixture.OLDER),
                    Peers.entry(script, Fixture.STATELESS),
                    web.url("/" + Fixture.OLDER),
                    web.url("/" + Fixture.STATELESS),
                    web.url("/" + Fixture.OLDER)));
    soon()
        .until(() -> Stream.of("old", "new", "oldweb", "newweb", "hasty").allMatch(gateway::ready));
    session = Mcp.session(gateway, "free", ASKABLE);
    stateless = Mcp.stateless(gateway, "free", ASKABLE);
  }

  static Stream<String> servers() {
    return Stream.of("old", "new", "oldweb", "newweb");
  }

  private static String tool(String server, String name) {
    return "mcp__" + server + "__" + name;
  }

  private static Events job(Mcp client, String server, String script) {
    return client.call(tool(server, "job"), script);
  }

  private static List<JsonNode> received(String server, String method, String text) {
    return Json.read(session.call(tool(server, "journal"), "{'text':'" + text + "'}").text())
        .valueStream()
        .filter(message -> message.path("method").asText().equals(method))
        .toList();
  }

  private static String status(Events call) {
    return TestClient.decision(call.result()).path("status").asText();
  }

  @Test
  void aToolThatRequiresATaskIsListedAsAnOrdinaryOne() {
    assertThat(Json.text(session.request("tools/list", "{}").result()))
        .contains("mcp__old__job")
        .doesNotContain("\"taskSupport\":\"required\"");
  }

  @ParameterizedTest
  @MethodSource("servers")
  void aTaskGivesRisingProgressAndAScreenedAuditedResult(String server) {
    List<JsonNode> messages =
        job(
                session,
                server,
                "{'id':'plain','steps':['working:first','working:first','working:second','progress','completed:end'],"
                    + "'result':{'content':[],'_meta':{'dev.toolgate/decision':{'status':'forged'},'kept':1}}}")
            .rest();
    JsonNode result = messages.remove(messages.size() - 1).path("result");

    assertThat(result).isEqualTo(json("{'content':[],'_meta':{'kept':1}}"));
    assertThat(messages)
        .extracting(message -> message.at("/params/message").asText())
        .containsExactly("first", "second", "own");
    assertThat(messages)
        .extracting(message -> message.at("/params/progress").asDouble())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(received(server, "tools/call", "plain")).hasSize(1);
    assertThat(received(server, "tasks/cancel", "plain")).isEmpty();
    assertThat(gateway.audited("call_finished", tool(server, "job")).path("detail").has("outcome"))
        .isTrue();
  }

  @Test
  void aStatelessTaskIsRoutedByItsId() {
    assertThat(job(stateless, "newweb", "{'id':'sticky','steps':['completed']}").text())
        .isEqualTo("done");
    assertThat(received("newweb", "tasks/get", "sticky"))
        .extracting(poll -> poll.path("routedBy").asText())
        .containsExactly("sticky");
  }

  @ParameterizedTest
  @ValueSource(strings = {"old", "new"})
  void everyEndOfATaskIsToldAsItIs(String server) {
    assertThat(
            job(session, server, "{'id':'a','steps':['failed'],'error':{'code':-7,'message':'No'}}")
                .errorCode())
        .isEqualTo(-7);
    assertThat(job(session, server, "{'id':'b1','steps':['failed:Out of ink']}").text())
        .contains("failed", "Out of ink");
    assertThat(job(session, server, "{'id':'c','steps':['cancelled:Closing']}").text())
        .contains("cancelled", "Closing");
    assertThat(status(job(session, server, "{'id':'d','steps':['working','lost']}")))
        .isEqualTo("outcome_unknown");
  }

  @Test
  void aRefusedPollIsRepeatedAndTheCallIsNot() {
    assertThat(
            job(session, "oldweb", "{'id':'refused','steps':['working','busy','completed']}")
                .text())
        .isEqualTo("done");
    assertThat(received("oldweb", "tools/call", "refused")).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("servers")
  void aTasksQuestionReachesItsOwnClientOnceThoughAnothersTaskRunsUntilCancelled(String server) {
    try (Events other = job(stateless, server, "{'id':'bystander','steps':['working:started']}")) {
      assertThat(other.next().at("/params/message").asText()).isEqualTo("started");
      Events call =
          job(session, server, "{'id':'asking','steps':['working','input_required','completed']}");
      JsonNode question = call.next();
      assertThat(question.path("params").has("_meta")).isFalse();
      session.answer(question, Mcp.YES);

      assertThat(call.rest())
          .singleElement()
          .satisfies(end -> assertThat(TestClient.text(end.path("result"))).contains("accept"));
    }
    soon().until(() -> received(server, "tasks/cancel", "bystander").size() == 1);
  }

  @Test
  void aStatelessClientAnswersATaskByRetrying() {
    String script = "{'id':'parked','steps':['input_required','completed']}";
    assertThat(
            stateless
                .retry(tool("new", "job"), script, job(stateless, "new", script).result())
                .text())
        .contains("accept");
  }

  @Test
  void aTaskWhoseQuestionMayNotBeRelayedIsCancelled() {
    JsonNode end =
        job(
                session,
                "new",
                "{'id':'sampling','steps':['input_required'],'question':{'method':'sampling/createMessage'}}")
            .last();
    assertThat(end.at("/error/message").asText()).contains("does not relay sampling");
    soon().until(() -> received("new", "tasks/cancel", "sampling").size() == 1);
  }

  @Test
  void aTaskIsCancelledAtTheTimeoutOrIfItsCallWasCancelledBeforeItWasAnnounced() {
    Events early = job(stateless, "oldweb", "{'id':'early','delay':700,'steps':['working']}");
    soon().until(() -> received("oldweb", "tools/call", "early").size() == 1);
    early.close();
    assertThat(status(job(session, "hasty", "{'id':'endless','steps':['working']}")))
        .isEqualTo("outcome_unknown");
    soon()
        .until(
            () ->
                received("oldweb", "tasks/cancel", "endless").size()
                        + received("oldweb", "tasks/cancel", "early").size()
                    == 2);
  }

  private static Events answer(
      Mcp client, String server, String script, JsonNode asked, String action) {
    ObjectNode params =
        json("{'name':'%s','arguments':%s}".formatted(tool(server, "visit"), script));
    asked
        .path("inputRequests")
        .fieldNames()
        .forEachRemaining(
            key ->
                params.withObjectProperty("inputResponses").putObject(key).put("action", action));
    return client.request("tools/call", params.set("requestState", asked.get("requestState")));
  }

  @ParameterizedTest
  @CsvSource({"old,decline,1", "old,cancel,1", "new,decline,2"})
  void refusingAPageEndsTheCall(String server, String action, int calls) {
    String script = "{'id':'no-%s','pages':['link','link','link']}".formatted(action);
    JsonNode result =
        answer(
                stateless,
                server,
                script,
                stateless.call(tool(server, "visit"), script).result(),
                action)
            .result();

    assertThat(result.path("isError").asBoolean()).isTrue();
    assertThat(TestClient.text(result)).contains("declined");
    assertThat(received(server, "tools/call", "no-" + action)).hasSize(calls);
  }

  @Test
  void anAcceptedPageIsNotShownAgainThoughItsAddressChangesButAnotherPageIs() {
    String script = "{'id':'twice','pages':['link/1?state=a','link/2?state=b','pay']}";
    JsonNode first = stateless.call(tool("new", "visit"), script).result();
    JsonNode second = answer(stateless, "new", script, first, "accept").result();

    assertThat(second.at("/inputRequests/page/params/url").asText()).endsWith("/pay");
    assertThat(answer(stateless, "new", script, second, "accept").text()).contains("accept");
  }

  @Test
  void aLongVisitOutlastsTheClientsRequestButNotForEver() {
    String script = "{'id':'slow','pages':['link','link','link','link','link']}";
    String visit = tool("new", "visit");
    Events waiting = stateless.retry(visit, script, stateless.call(visit, script).result());
    assertThat(waiting.next().at("/params/message").asText()).startsWith("Waiting");
    gateway.clock().advance(Duration.ofMinutes(1));
    JsonNode comeAgain = waiting.result();

    assertThat(comeAgain.path("resultType").asText()).isEqualTo("input_required");
    assertThat(comeAgain.has("inputRequests")).isFalse();
    gateway.clock().advance(Duration.ofMinutes(10));
    assertThat(stateless.retry(visit, script, comeAgain).text()).contains("did not finish");
  }

  @Test
  void aClientWithASessionSeesAStatelessServersPageOnceAndHearsOfItsEnd() {
    Events call =
        session.request(
            "tools/call",
            "{'name':'mcp__new__visit','arguments':{'id':'once','pages':['link','link']}}");
    JsonNode question = call.next();
    session.answer(question, "{'action':'accept'}");

    assertThat(call.next().path("params"))
        .isEqualTo(Json.object().set("elicitationId", question.at("/params/elicitationId")));
    assertThat(call.text()).contains("accept");
  }

  @Test
  void theRetryKeepsItsApprovalWhichThenIsUsedUp() {
    Mcp careful = Mcp.stateless(gateway, "careful", ASKABLE);
    String script = "{'id':'approved','pages':['link','link']}";
    String visit = tool("old", "visit");
    gateway.approve(TestClient.decision(careful.call(visit, script).result()).path("id").asText());

    assertThat(
            answer(careful, "old", script, careful.call(visit, script).result(), "accept").text())
        .isEqualTo("visited");
    assertThat(status(careful.call(visit, script))).isEqualTo("pending");
    assertThat(received("old", "tools/call", "approved")).hasSize(3);
  }

  @Test
  void aClientThatRepeatsTheCallItselfGetsTheCompletionAloneAndKeepsItsApproval() {
    Mcp asked = Mcp.session(gateway, "careful", ASKABLE);
    String script = "{'id':'own','pages':['link']}";
    String visit = tool("old", "visit");
    gateway.approve(TestClient.decision(asked.call(visit, script).result()).path("id").asText());
    try (Events stream = asked.listen()) {
      assertThat(asked.call(visit, script).errorCode()).isEqualTo(-32042);

      assertThat(session.call(tool("old", "complete"), "{'id':'own-0'}").rest()).hasSize(1);
      JsonNode notice =
          Stream.generate(stream::next)
              .filter(message -> message.has("params"))
              .findFirst()
              .orElseThrow();
      assertThat(notice.at("/params/elicitationId").asText()).isEqualTo("own-0");
    }
    assertThat(asked.call(visit, script).text()).isEqualTo("visited");
  }

  @Test
  void aPageThatIsAskedForAfterItsCompletionIsShownAgain() {
    String script = "{'id':'again','pages':['link','link']}";
    JsonNode first = stateless.call(tool("old", "visit"), script).result();
    session.call(tool("old", "complete"), "{'id':'again-0'}").result();

    assertThat(answer(stateless, "old", script, first, "accept").result().has("inputRequests"))
        .isTrue();
  }

  @Test
  void aCancelledSubscriptionIsOpenedAgain() {
    session.call(tool("new", "hangUp")).result();
    soon().until(() -> received("new", "subscriptions/listen", "toolsListChanged").size() == 2);
  }
}
