package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamFixture.SESSIONS;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.json.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a call's outcome is when HTTP goes wrong, and that nothing is sent twice or elsewhere. */
class HttpFaultsTest {
  @AutoClose private static final UpstreamRig rig = new UpstreamRig("");
  private static final UpstreamFixture web = rig.add("web", UpstreamFixture.http(SESSIONS, "/mcp"));

  @BeforeEach
  void awaitServer() {
    soon().until(() -> rig.call("web", "echo", "{}") instanceof Outcome.Answered);
  }

  @ParameterizedTest
  @CsvSource({
    "401,NotSent",
    "403,NotSent",
    "429,NotSent",
    "307,NotSent",
    "303,Unknown",
    "500,Unknown",
    "502,Unknown",
    "503,Unknown",
    "202,Unknown"
  })
  void onlyARefusalCountsAsNotSent(int status, String expected) {
    assertThat(
            rig.call("web", "http", "{'act':'status','status':" + status + "}")
                .getClass()
                .getSimpleName())
        .isEqualTo(expected);
    assertThat(web.received("\"status\":" + status)).hasSize(1);
    assertThat(web.received("/elsewhere")).isEmpty();
  }

  @Test
  void aDroppedConnectionIsUnknownAndNotRetried() {
    assertThat(rig.call("web", "http", "{'act':'drop'}")).isInstanceOf(Outcome.Unknown.class);
    assertThat(web.received("\"drop\"")).hasSize(1);
  }

  @Test
  void aForgottenSessionIsReopenedWithItsSubscriptionsAndEachCallRunsOnce() {
    rig.request("web", "resources/subscribe", "{'uri':'memo://kept'}", "agent");
    CompletableFuture<Outcome> inFlight =
        rig.call("web", "slow", json("{'ms':500,'text':'in flight'}"), new FakeClient("agent"));
    soon().until(() -> !web.received("in flight").isEmpty());
    int subscribed = web.received("memo://kept").size();
    rig.call("web", "http", "{'act':'forget'}");
    List<CompletableFuture<Outcome>> calls =
        IntStream.range(0, 10)
            .mapToObj(
                n -> rig.call("web", "echo", json("{'text':'after'}"), new FakeClient("agent")))
            .toList();
    assertThat(calls).allSatisfy(call -> assertThat(text(call.join())).isEqualTo("after"));
    assertThat(web.received("\"after\"")).hasSize(10);
    assertThat(text(inFlight.join())).isEqualTo("in flight");
    soon().until(() -> web.received("memo://kept").size() == subscribed + 1);
  }

  @Test
  void aCallsOwnErrorWithStatus404IsAnAnswerAndIsNotSentAgain() {
    assertThat(rig.call("web", "http", "{'act':'missing'}")).isInstanceOf(Outcome.Answered.class);
    assertThat(web.received("\"missing\"")).hasSize(1);
  }

  @Test
  void aStreamThatTheServerClosedEarlyIsResumed() {
    assertThat(text(rig.call("web", "http", "{'act':'park'}"))).isEqualTo("http");
    assertThat(web.received("\"park\"")).hasSize(1);
  }

  @Test
  void aStreamThatOutlivesItsAnswerIsClosed() {
    assertThat(text(rig.call("web", "http", "{'act':'linger'}"))).isEqualTo("http");
    long id = Json.read(web.received("linger").get(0)).path("id").asLong();
    soon().until(() -> !web.received("hung up on " + id).isEmpty());
  }

  @Test
  void anEndlessAnswerIsCutOffAtTheLimit() {
    assertThat(rig.call("web", "http", "{'act':'flood'}"))
        .isEqualTo(new Outcome.TooLarge("the result is larger than the limit of 64 MiB"));
    long id = Json.read(web.received("flood").get(0)).path("id").asLong();
    soon().until(() -> !web.received("hung up on " + id).isEmpty());
  }

  @Test
  void aServerThatIsDownIsNotSentToAndIsFoundAgain() {
    web.close();
    soon().until(() -> rig.call("web", "echo", "{}") instanceof Outcome.NotSent);
    soon().until(() -> rig.item("web").path("status").asText().equals("failed"));
    assertThat(rig.gateway.ready("web")).isFalse();
    assertThat(rig.tool("web", "echo")).isNotNull();
    web.start("http.mjs");
    soon().until(() -> rig.call("web", "echo", "{}") instanceof Outcome.Answered);
  }

  @Test
  void headersFollowARedirectWithinTheOriginOnly() {
    assertThat(
            rig.add("moved", Json.object().put("url", web.url("/moved"))).path("status").asText())
        .isEqualTo("ready");
    assertThat(text(rig.call("moved", "echo", "{}"))).isEqualTo("echo");
    assertThat(
            rig.add("abroad", Json.object().put("url", web.url("/abroad"))).path("error").asText())
        .contains("307", "not followed");
    assertThat(
            rig.add(
                    "foreign",
                    Json.object().put("url", web.url("/sse-abroad")).put("transport", "sse"))
                .path("error")
                .asText())
        .contains("another origin");
    assertThat(web.received("\"host\":\"localhost")).isEmpty();
    Stream.of("moved", "abroad", "foreign")
        .forEach(name -> rig.gateway.api("DELETE", "/servers/" + name, null));
    soon().until(() -> !web.received("DELETE /mcp").isEmpty());
  }

  @Test
  void anOldServerThatOpensItsStreamOnAPostIsRecognised() {
    rig.add("old", UpstreamFixture.http("2024-11-05", "/sse-any-method"));
    assertThat(text(rig.call("old", "echo", "{}"))).isEqualTo("echo");
  }

  @Test
  void eachStreamsQuestionGoesToItsOwnCaller() {
    List<CompletableFuture<Outcome>> calls =
        IntStream.range(0, 10)
            .mapToObj(
                n ->
                    rig.call(
                        "web",
                        "ask",
                        json("{'method':'elicitation/create'}"),
                        new FakeClient("c" + n)))
            .toList();
    for (int n = 0; n < calls.size(); n++) {
      assertThat(text(calls.get(n).join())).isEqualTo("{\"answeredBy\":\"c" + n + "\"}");
    }
  }
}
