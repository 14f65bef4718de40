package dev.toolgate.gate;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.admission.Admission;
import dev.toolgate.endpoint.http.McpSockets;
import dev.toolgate.json.Json;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import dev.toolgate.testing.WebStandIn;
import dev.toolgate.upstream.Upstreams;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guardian's modes in the gate, before a model that rates each call as the call asks. */
class GuardianStageTest {

  /** The model does not answer while a call holds one of these. */
  private static final List<String> HELD = new CopyOnWriteArrayList<>();

  @AutoClose static final FakeUpstream UP = new FakeUpstream();

  @AutoClose("shutdownNow")
  static final ExecutorService THREADS = Executors.newCachedThreadPool();

  @AutoClose static final WebStandIn MODEL = new WebStandIn(GuardianStageTest::rate);
  @AutoClose static TestGateway gateway;

  private static void rate(WebStandIn.Received request) throws IOException {
    String body = request.body();
    await().pollDelay(Duration.ZERO).until(() -> HELD.stream().noneMatch(body::contains));
    String risk =
        Pattern.compile("rate-as-(\\w+)")
            .matcher(body)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    ObjectNode reply = Json.object();
    reply
        .putArray("choices")
        .addObject()
        .put("finish_reason", "stop")
        .putObject("message")
        .put(
            "content",
            risk.equals("prose")
                ? "Fine."
                : Json.text(Json.object().put("risk", risk).put("reason", "the model said so")));
    request.send(200, Json.bytes(reply));
  }

  @BeforeAll
  static void start() {
    gateway =
        TestGateway.start(
            """
        mcpServers:
          up: %s
        guardian: {provider: openai, baseUrl: "%s", model: m}
        policies:
          plain: {mode: auto}
          monitor: {mode: auto, guardian: monitor}
          guard: {mode: auto, guardian: guard}
          strict: {mode: auto, guardian: strict}
          asking: {mode: auto, guardian: {mode: guard, onRisk: ask, onError: ask}, approval: {secondFactor: optional}}
          semi: {mode: semi-auto, guardian: guard}
        """
                .formatted(UP.entry(), MODEL.url("/v1")));
  }

  private static long reviews(String text) {
    return MODEL.received(text).size();
  }

  @ParameterizedTest
  @CsvSource({
    "plain,save,critical,ran",
    "guard,save,medium,ran",
    "guard,save,high,denied",
    "guard,look,high,ran",
    "guard,save,prose,ran",
    "strict,look,low,ran",
    "strict,look,medium,denied",
    "strict,look,prose,denied",
    "asking,save,critical,pending",
    "asking,save,prose,pending",
    "semi,save,low,ran",
    "semi,save,medium,pending"
  })
  void theModeDecidesWhatARiskDoes(String policy, String tool, String risk, String status) {
    assertThat(
            gateway
                .client(policy)
                .status(
                    "mcp__up__" + tool,
                    "{\"path\": \"/srv/" + policy + "-x/rate-as-" + risk + "\"}"))
        .isEqualTo(status);
    assertThat(reviews("plain-x")).isZero();
  }

  @Test
  void monitorLetsTheCallRunWhileTheModelThinks() {
    HELD.add("held-back");
    assertThat(
            gateway
                .client("monitor")
                .status("mcp__up__echo", "{\"text\": \"held-back rate-as-critical\"}"))
        .isEqualTo("ran");
    HELD.clear();
    assertThat(gateway.audited("guardian_review", "held-back").at("/detail/risk").asText())
        .isEqualTo("critical");
  }

  @Test
  void aMonitoredCallStaysChargedUntilItsReviewEndsButItsAnswerDoesNot() {
    Admission admission = gateway.bean(Admission.class);
    HELD.add("charged");
    String arguments = "{\"text\": \"charged rate-as-low " + "a ".repeat(10_000) + "\"}";
    assertThat(gateway.client("monitor").status("mcp__up__echo", arguments)).isEqualTo("ran");
    await().until(() -> reviews("charged") == 1 && !gateway.bean(McpSockets.class).busy());

    assertThat(admission.used()).isBetween(80_000L, 100_000L);
    HELD.clear();
    await().until(() -> admission.used() == 0);
  }

  @Test
  void aCallIsNotSentToAServerWhoseEntryChangedWhileTheModelThought() {
    ObjectNode entry = Json.readObject(UP.entry());
    TestClient agent = gateway.client("guard");
    gateway.api("PUT", "/servers/late", Json.text(entry));
    await().until(() -> agent.toolNames().contains("mcp__late__echo"));
    HELD.add("overtaken");
    var status =
        CompletableFuture.supplyAsync(
            () -> agent.status("mcp__late__echo", "{\"text\": \"overtaken rate-as-low\"}"),
            THREADS);
    await().until(() -> reviews("overtaken") == 1);

    gateway.api("PUT", "/servers/late", Json.text(entry.put("timeout", "1m")));
    Upstreams upstreams = gateway.bean(Upstreams.class);
    await()
        .ignoreExceptions()
        .until(
            () ->
                upstreams.catalog().tool("mcp__late__echo").server().timeout().toMinutes() == 1
                    && gateway.ready("late"));
    HELD.clear();

    assertThat(status.join()).isEqualTo("upstream_unavailable");
    assertThat(UP.calls("overtaken")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      unrelated | "mode": "auto", "guardian": "guard", "deny": ["**/*.pem"]        | ran
      laxer     | "mode": "auto"                                                   | ran
      planning  | "mode": "plan", "guardian": "guard"                              | denied
      stricter  | "mode": "auto", "guardian": "strict"                             | denied
      riskwise  | "mode": "semi-auto", "guardian": "guard"                         | pending
      named     | "mode": "auto", "guardian": "guard", "approval": {"tools": ["save"]} | pending
      """)
  void aPolicyEditedWhileTheModelThoughtDecidesTheCall(String name, String edit, String expected) {
    TestClient agent = gateway.storedClient(name, "{\"mode\": \"auto\", \"guardian\": \"guard\"}");
    String path = "/srv/edited-" + name + "/rate-as-medium";
    HELD.add(path);
    var status =
        CompletableFuture.supplyAsync(
            () -> agent.status("mcp__up__save", "{\"path\": \"" + path + "\"}"), THREADS);
    await().until(() -> reviews(path) == 1);
    assertThat(gateway.api("PUT", "/policies/" + name, "{" + edit + "}").status()).isEqualTo(200);
    HELD.clear();

    assertThat(status.join()).isEqualTo(expected);
    assertThat(UP.calls(path)).hasSize(expected.equals("ran") ? 1 : 0);
  }

  @Test
  void theRiskAndReasonReachTheAgentTheApproverAndTheLog() {
    String arguments = "{\"text\": \"told rate-as-high\"}";
    assertThat(text(gateway.client("guard").call("mcp__up__echo", arguments)))
        .contains("high", "the model said so");
    assertThat(gateway.audited("guardian_review", "told").at("/detail/reason").asText())
        .contains("the model said so");
    assertThat(gateway.audited("access_denied", "told").at("/detail/stage").asText())
        .isEqualTo("guardian");
    TestClient agent = gateway.client("asking");
    JsonNode item = gateway.approve(agent.pending("mcp__up__echo", arguments)).json();
    assertThat(
            List.of(
                item.path("risk").asText(),
                item.path("guardianReason").asText(),
                item.path("hard").asText()))
        .containsExactly("high", "the model said so", "true");
    assertThat(agent.status("mcp__up__echo", arguments)).isEqualTo("ran");
    assertThat(agent.status("mcp__up__echo", arguments)).isEqualTo("pending");
  }

  @Test
  void anApprovedCallIsNotReviewedAgain() {
    TestClient agent = gateway.client("asking");
    gateway.approve(agent.pending("mcp__up__echo", "{\"text\": \"once rate-as-prose\"}"));
    assertThat(agent.status("mcp__up__echo", "{\"text\": \"once rate-as-prose\"}"))
        .isEqualTo("ran");
    assertThat(reviews("once rate-as")).isOne();
  }

  @Test
  void theCoreRulesHoldAndTheModelSeesNoSecretAndNothingRefused() {
    TestClient agent = gateway.client("guard");
    assertThat(
            decision(
                    agent.call(
                        "mcp__up__run",
                        "{\"command\": \"sudo make # rate-as-none "
                            + TestGateway.token("boss")
                            + "\"}"))
                .path("stage")
                .asText())
        .isEqualTo("guardian");
    agent.call("mcp__up__save", "{\"path\": \"/etc/refused-call\"}");
    assertThat(
            List.of(
                reviews("sudo make"), reviews(TestGateway.token("boss")), reviews("refused-call")))
        .containsExactly(1L, 0L, 0L);
  }
}
