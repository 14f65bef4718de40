package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamFixture.SESSIONS;
import static dev.toolgate.upstream.UpstreamFixture.STATELESS;
import static dev.toolgate.upstream.UpstreamRig.result;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Resume;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import reactor.core.publisher.Mono;

/** What holds on every transport, in both generations of the protocol. */
class TransportsTest {
  static final List<String> OLDER = List.of("stdio", "http", "sse");
  static final List<String> NEWER = List.of("stdio26", "http26");
  static final List<String> ALL = List.of("stdio", "http", "sse", "stdio26", "http26");
  @AutoClose private static UpstreamRig rig;

  @BeforeAll
  static void start() {
    rig = new UpstreamRig("");
    rig.add("stdio", UpstreamFixture.stdio("2025-03-26", "noisy,brittle"));
    rig.add("http", UpstreamFixture.http(SESSIONS, "/mcp"));
    rig.add("sse", UpstreamFixture.http("2024-11-05", "/sse"));
    rig.add("stdio26", UpstreamFixture.stdio(STATELESS, ""));
    rig.add("http26", UpstreamFixture.http(STATELESS, "/mcp"));
  }

  @Test
  void eachServerIsSpokenToInItsOwnRevision() {
    assertThat(ALL.stream().map(name -> rig.item(name).path("revision").asText()))
        .containsExactly("2025-03-26", SESSIONS, "2024-11-05", STATELESS, STATELESS);
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void payloadsPassUnchanged(String server) {
    String payload =
        "{\"content\":[{\"type\":\"hologram\"}],\"n\":[9007199254740993,1.10,null],\"s\":\"한글\"}";
    assertThat(Json.text(result(rig.call(server, "reply", Json.object().put("result", payload)))))
        .isEqualTo(payload);
    rig.call(server, "echo", "{'n':[9007199254740993,1.10]}");
    assertThat(rig.fixture(server).received("\"arguments\":{\"n\":[9007199254740993,1.10]}"))
        .hasSize(1);
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void aRequestIsSentOnceHoweverOftenItIsSubscribedTo(String server) {
    ObjectNode params = json("{'name':'echo','arguments':{'text':'only-once'}}");
    Mono<Outcome> forwarded =
        rig.upstreams()
            .forward(
                new UpstreamRig.Pass(
                    server, "tools/call", params, null, "agent", null, rig.tool(server, "echo")),
                new FakeClient("agent"));
    forwarded.subscribe().dispose();
    Outcome outcome = forwarded.block();
    assertThat(outcome).isInstanceOf(Outcome.Answered.class).isSameAs(forwarded.block());
    assertThat(rig.fixture(server).received("only-once")).hasSize(1);
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void resultsShowNoRevision(String server) {
    assertThat(result(rig.request(server, "resources/read", "{'uri':'memo://one'}", "agent")))
        .isEqualTo(json("{'contents':[{'uri':'memo://one','text':'memo'}]}"));
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void anErrorIsAnAnswer(String server) {
    assertThat(rig.request(server, "prompts/get", "{'name':'greet'}", "agent"))
        .isEqualTo(new Outcome.Answered(Reply.failure(-32601, "Method not found")));
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void concurrentCallsWithOneProgressTokenDoNotCross(String server) {
    List<FakeClient> clients =
        IntStream.range(0, 100).mapToObj(n -> new FakeClient("c" + n)).toList();
    List<CompletableFuture<Outcome>> calls =
        clients.stream()
            .map(
                client ->
                    rig.send(
                        server,
                        "tools/call",
                        json(
                            "{'name':'slow','arguments':{'ms':100,'text':'%s'},'_meta':{'progressToken':'same'}}"
                                .formatted(client.connection)),
                        null,
                        client))
            .toList();
    for (int n = 0; n < clients.size(); n++) {
      assertThat(text(calls.get(n).join())).isEqualTo("c" + n);
      assertThat(clients.get(n).heard)
          .containsExactly(
              "notifications/progress {\"progressToken\":\"same\",\"progress\":1,\"message\":\"c"
                  + n
                  + "\"}");
    }
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void aCancelledCallIsNotSentOrIsCancelledUnderTheServersId(String server) {
    UpstreamFixture fixture = rig.fixture(server);
    FakeClient client = new FakeClient("agent");
    CompletableFuture<Outcome> running =
        rig.call(server, "slow", json("{'ms':500,'text':'doomed'}"), client);
    long id =
        Json.read(soon().until(() -> fixture.received("doomed"), lines -> !lines.isEmpty()).get(0))
            .path("id")
            .asLong();
    client.cancel();
    assertThat(running.join()).isInstanceOf(Outcome.Unknown.class);
    soon()
        .until(
            () ->
                fixture
                        .received(
                            server.equals("http26")
                                ? "hung up on " + id
                                : "\"requestId\":" + id + "}")
                        .size()
                    == 1);

    assertThat(rig.call(server, "echo", json("{'text':'too late'}"), client).join())
        .isInstanceOf(Outcome.NotSent.class);
    rig.call(server, "slow", "{'ms':500}");
    assertThat(fixture.received("too late")).isEmpty();
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void aLogMessageReachesItsCaller(String server) {
    FakeClient client = new FakeClient("agent");
    client.logLevel = "info";
    rig.call(server, "log", json("{'text':'mine'}"), client).join();
    assertThat(client.heard)
        .containsExactly("notifications/message {\"level\":\"info\",\"data\":\"mine\"}");
    assertThat(
            rig.fixture(server)
                .received(NEWER.contains(server) ? "logLevel\":\"info" : "logging/setLevel"))
        .hasSize(1);
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void aChangedListIsReadAndAnnounced(String server) {
    rig.notices.clear();
    rig.call(server, "grow", "{'text':'grown'}");
    soon().until(() -> rig.notices.contains(new Notice.ListChanged(server, ListKind.TOOLS)));
    assertThat(text(rig.call(server, "grown", "{}"))).isEqualTo("grown");
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void aSubscriptionLastsUntilItsLastSubscriberLeaves(String server) {
    String uri = "{'uri':'memo://watched'}";
    Notice update = new Notice.ResourceUpdated(server, "memo://watched", json(uri));
    result(rig.request(server, "resources/subscribe", uri, "one"));
    result(rig.request(server, "resources/subscribe", uri, "two"));
    result(rig.request(server, "resources/unsubscribe", uri, "one"));
    result(rig.request(server, "resources/unsubscribe", uri, "stranger"));
    rig.call(server, "touch", uri);
    soon().until(() -> rig.notices.contains(update));
    assertThat(rig.fixture(server).received("\"method\":\"resources/unsubscribe\"")).isEmpty();

    result(rig.request(server, "resources/unsubscribe", uri, "two"));
    soon()
        .until(
            () ->
                rig.fixture(server)
                    .received(
                        NEWER.contains(server)
                            ? "\"method\":\"subscriptions/listen\""
                            : "\"method\":\"resources/unsubscribe\""),
            lines -> lines.size() == (NEWER.contains(server) ? 3 : 1));
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void aLargeResultArrivesWhole(String server) {
    assertThat(
            text(rig.call(server, "big", "{'text':'한','times':700000}"))
                .equals("한".repeat(700_000)))
        .isTrue();
  }

  @ParameterizedTest
  @FieldSource("ALL")
  void anUnusableAnswerFailsItsCallAtOnce(String server) {
    String deep = "{\"a\":" + "[".repeat(300) + "]".repeat(300) + "}";
    assertThat(rig.call(server, "reply", Json.object().put("result", deep)))
        .isInstanceOfSatisfying(
            Outcome.TooLarge.class, outcome -> assertThat(outcome.reason()).contains("200"));
    assertThat(rig.call(server, "reply", Json.object().put("result", "{\"a\":NaN}")))
        .isEqualTo(new Outcome.Unknown("the server's answer is not valid JSON"));
    assertThat(text(rig.call(server, "echo", "{}"))).isEqualTo("echo");
  }

  @ParameterizedTest
  @FieldSource("OLDER")
  void elicitationIsRelayedAndSamplingIsNot(String server) {
    FakeClient client = new FakeClient("agent");
    assertThat(
            text(rig.call(server, "ask", json("{'method':'elicitation/create'}"), client).join()))
        .isEqualTo("{\"answeredBy\":\"agent\"}");
    assertThat(
            text(
                rig.call(server, "ask", json("{'method':'sampling/createMessage'}"), client)
                    .join()))
        .contains("-32601", "relay");
    assertThat(client.heard).containsExactly("elicitation/create {}");
  }

  @ParameterizedTest
  @FieldSource("NEWER")
  void inputIsAskedForAndResumedWithinTheRelay(String server) {
    ObjectNode params = json("{'name':'ask','arguments':{'method':'elicitation/create'}}");
    assertThat(rig.send(server, "tools/call", params, null, new FakeClient("agent")).join())
        .isEqualTo(
            new Outcome.Answered(
                new Reply.InputNeeded(
                    json("{'q':{'method':'elicitation/create','params':{}}}"),
                    "opaque",
                    Json.object())));
    assertThat(
            json(
                text(
                    rig.send(
                            server,
                            "tools/call",
                            params,
                            new Resume(json("{'q':1}"), "opaque"),
                            new FakeClient("agent"))
                        .join())))
        .isEqualTo(json("{'inputResponses':{'q':1},'requestState':'opaque'}"));
    assertThat(params)
        .isEqualTo(json("{'name':'ask','arguments':{'method':'elicitation/create'}}"));

    assertThat(rig.call(server, "ask", "{'method':'roots/list'}").toString())
        .contains("Failure", "does not relay roots");
    assertThat(rig.fixture(server).received("roots/list").get(0))
        .contains(
            "clientCapabilities\":{\"elicitation\":{},\"extensions\":{\"io.modelcontextprotocol/tasks\":{}}}");
  }

  @Test
  void statelessHttpMirrorsTheBodyInHeaders() {
    rig.call("http26", "regional", "{'region':'서울'}");
    assertThat(rig.fixture("http26").received("mcp-param-region"))
        .singleElement()
        .asString()
        .contains(
            "\"mcp-param-region\":\"=?base64?7ISc7Jq4?=\"",
            "\"mcp-name\":\"regional\"",
            "\"mcp-method\":\"tools/call\"",
            "\"mcp-protocol-version\":\"2026-07-28\"")
        .doesNotContain("toolgate-departure");
    assertThat(rig.tool("http26", "misheaded")).isNull();
    assertThat(rig.tool("stdio26", "misheaded")).isNotNull();
  }
}
