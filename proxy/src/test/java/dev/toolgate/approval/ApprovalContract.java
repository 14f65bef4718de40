package dev.toolgate.approval;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.access.People;
import dev.toolgate.access.Proof;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Section;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.endpoint.relay.BaseDownstream;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.model.Tally;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Signals;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** How approvals behave, on whichever database a subclass names. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApprovalContract {
  private static final String ECHO = "mcp__up__echo";
  private static final String SAVE = "mcp__up__save";
  private static final String RUN = "mcp__up__run";
  private static final String PLAIN = "{\"approval\": {\"secondFactor\": \"optional\"}}";

  @AutoClose final FakeUpstream up = new FakeUpstream();
  @AutoClose TestGateway gateway;
  private final AtomicInteger made = new AtomicInteger();

  abstract String database();

  @BeforeAll
  void start() {
    gateway = TestGateway.start("mcpServers:\n  up: " + up.entry() + database());
  }

  /** Makes a policy and a connection of the member dev's, and returns their name. */
  private String connection(String policy) {
    return gateway.storedConnection("c" + made.incrementAndGet(), policy);
  }

  private TestClient agent() {
    return gateway.client(connection(PLAIN));
  }

  private static String say(String text) {
    return "{\"text\": \"" + text + "\"}";
  }

  private static String waited(TestClient agent, String id) {
    return agent.status("approval_wait", "{\"id\": \"" + id + "\", \"timeout_seconds\": 0}");
  }

  @Test
  void aHeldCallRunsOnceAfterApprovalAndNotBefore() {
    TestClient agent = agent();
    JsonNode held = agent.call(ECHO, "{\"a\": 1, \"text\": \"round trip\"}");
    String id = decision(held).path("id").asText();
    assertThat(held.path("isError").asBoolean()).isTrue();
    assertThat(text(held))
        .contains(id, "approval_wait", "dev, boss", decision(held).path("url").asText());
    CompletableFuture<JsonNode> waiting =
        agent.callAsync("approval_wait", "{\"id\": \"" + id + "\"}");

    assertThat(gateway.api("POST", "/approvals/" + id + "/approve", null, "dev").status())
        .isEqualTo(200);
    assertThat(decision(waiting.join()).path("arguments"))
        .isEqualTo(Json.read("{\"a\": 1, \"text\": \"round trip\"}"));
    assertThat(up.calls("round trip")).isEmpty();

    assertThat(agent.status(ECHO, "{\"text\": \"round trip\", \"confirm\": true, \"a\": 1}"))
        .isEqualTo("ran");
    assertThat(up.calls("round trip")).singleElement().asString().doesNotContain("confirm");
    assertThat(waited(agent, id)).isEqualTo("used");
    assertThat(agent.pending(ECHO, "{\"a\": 1, \"text\": \"round trip\"}")).isNotEqualTo(id);
    assertThat(gateway.audited("call_forwarded", id).path("detail").path("approvedBy"))
        .containsExactly(TextNode.valueOf("dev"));
  }

  @Test
  void anApprovedCallThatABudgetThenDeniesSaysSoOnItsRequest() {
    TestClient agent =
        gateway.client(
            connection(
                """
        {"approval": {"secondFactor": "optional"},
         "rules": [{"tool": "echo", "budget": {"max": 1, "per": "1h"}, "action": "deny", "reason": "One an hour"}]}
        """));
    String late = agent.pending(ECHO, "{\"n\": 2}");
    gateway.approve(late);
    gateway.approve(agent.pending(ECHO, "{\"n\": 1}"));
    assertThat(agent.status(ECHO, "{\"n\": 1}")).isEqualTo("ran");
    assertThat(agent.status(ECHO, "{\"n\": 2}")).isEqualTo("denied");
    assertThat(waited(agent, late)).isEqualTo("expired");
    assertThat(gateway.api("GET", "/approvals/" + late, null).text())
        .contains("was denied when it was repeated. One an hour");
  }

  @Test
  void aBudgetCountsApprovedCallsButNoneThatWasNotSentAndFreesUpWithTime() {
    String policy =
        """
        {"mode": "auto", "approval": {"secondFactor": "optional"},
         "rules": [{"tool": "echo", "budget": {"sum": "args.n", "max": %s, "per": "1m"}, "action": "approve"}]}
        """;
    String name = connection(policy.formatted("0.3"));
    TestClient agent = gateway.client(name);
    assertThat(Stream.of("0.1", "0.2").map(n -> agent.status(ECHO, "{\"n\": " + n + "}")))
        .containsOnly("ran");
    gateway.approve(agent.pending(ECHO, "{\"n\": 5}"));
    assertThat(agent.status(ECHO, "{\"n\": 5}")).isEqualTo("ran");
    gateway.api("PUT", "/policies/" + name, policy.formatted("6.3"));
    agent.pending(ECHO, "{\"n\": 1.1}");

    Connection connection = requireNonNull(gateway.bean(Connections.class).byName(name));
    Tool echo = requireNonNull(gateway.bean(Upstreams.class).catalog().tool(ECHO));
    List<Tally> one =
        connection
            .policy()
            .policy()
            .evaluate(echo.action(Json.readObject("{\"n\": 1}")), echo.target(), Caller.ORDINARY)
            .tallies();
    CallHistory history = gateway.bean(CallHistory.class);
    Stream.of("first", "second")
        .forEach(
            call ->
                gateway
                    .bean(Database.class)
                    .update(handle -> history.add(handle, connection, one, call)));
    Stream.of("first", "second").forEach(call -> history.remove(connection, one, call));
    assertThat(Stream.of("1", "0.01").map(n -> agent.status(ECHO, "{\"n\": " + n + "}")))
        .containsExactly("ran", "pending");
    gateway.clock().advance(Duration.ofSeconds(61));
    assertThat(agent.status(ECHO, "{\"n\": 6.3}")).isEqualTo("ran");
  }

  @Test
  void anApprovalCoversNoOtherDigitAndNoOtherConnection() {
    TestClient agent = agent();
    TestClient other = agent();
    String id = agent.pending(ECHO, "{\"n\": 9007199254740993}");
    gateway.approve(id);
    agent.pending(ECHO, "{\"n\": 9007199254740992}");
    other.pending(ECHO, "{\"n\": 9007199254740993}");
    assertThat(other.call("approval_wait", "{\"id\": \"" + id + "\"}").path("isError").asBoolean())
        .isTrue();
    assertThat(up.calls("900719925474099")).isEmpty();
  }

  @Test
  void concurrentRepeatsRunOnceAndShareOneNewRequest() {
    TestClient agent = agent();
    gateway.approve(agent.pending(ECHO, say("race")));
    List<CompletableFuture<JsonNode>> repeats =
        Stream.generate(() -> agent.callAsync(ECHO, say("race"))).limit(24).toList();
    assertThat(
            repeats.stream()
                .map(repeat -> decision(repeat.join()).path("id").asText("ran"))
                .distinct())
        .hasSize(2)
        .contains("ran");
    assertThat(up.calls("race")).hasSize(1);
  }

  @Test
  void aRequestExpiresAfterTenMinutesAndWakesItsWaiter() {
    TestClient agent = agent();
    String id = agent.pending(ECHO, say("too late"));
    gateway.clock().advance(Duration.ofMinutes(9));
    assertThat(waited(agent, id)).isEqualTo("pending");
    CompletableFuture<JsonNode> waiting =
        agent.callAsync("approval_wait", "{\"id\": \"" + id + "\"}");
    gateway.clock().advance(Duration.ofMinutes(1));
    assertThat(gateway.approve(id).status()).isEqualTo(409);
    assertThat(decision(waiting.join()).path("status").asText()).isEqualTo("expired");
    gateway.audited("permission_timeout", id);
    assertThat(agent.pending(ECHO, say("too late"))).isNotEqualTo(id);
  }

  @Test
  void anUnusedApprovalExpiresAsLongAfterTheDecision() {
    TestClient agent = agent();
    List<String> ids =
        List.of(agent.pending(ECHO, say("in time")), agent.pending(ECHO, say("stale")));
    gateway.clock().advance(Duration.ofMinutes(9));
    ids.forEach(gateway::approve);
    gateway.clock().advance(Duration.ofMinutes(9));
    assertThat(agent.status(ECHO, say("in time"))).isEqualTo("ran");
    gateway.clock().advance(Duration.ofMinutes(1));
    assertThat(agent.status(ECHO, say("stale"))).isEqualTo("pending");
  }

  @Test
  void aDenialStandsUntilItsRequestWouldHaveExpired() {
    TestClient agent = agent();
    String id = agent.pending(ECHO, say("unwanted"));
    gateway.api("POST", "/approvals/" + id + "/deny", "{\"reason\": \"not on a Friday\"}");
    assertThat(text(agent.call(ECHO, say("unwanted")))).contains("not on a Friday", "Do not retry");
    assertThat(gateway.approve(id).status()).isEqualTo(409);
    gateway.clock().advance(Duration.ofMinutes(10));
    assertThat(agent.status(ECHO, say("unwanted"))).isEqualTo("pending");
  }

  @Test
  void aConnectionHasTwentyPendingAtMostAndARepeatJoinsItsRequest() {
    TestClient agent = agent();
    List<CompletableFuture<JsonNode>> calls =
        IntStream.range(0, 23).mapToObj(n -> agent.callAsync(ECHO, say("flood " + n))).toList();
    List<String> statuses =
        calls.stream().map(call -> decision(call.join()).path("status").asText()).toList();
    assertThat(statuses).filteredOn("rate_limited"::equals).hasSize(3);
    int held = statuses.indexOf("pending");
    assertThat(agent.pending(ECHO, say("flood " + held)))
        .isEqualTo(decision(calls.get(held).join()).path("id").asText());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\"rateLimit\": \"777/min\"", "\"shell\": \"off\"", "\"deny\": [\"*.pem\"]"})
  void anEditOfThePolicyThatDoesNotBearOnARequestLeavesItStanding(String edit) {
    String name = connection(PLAIN);
    TestClient agent = gateway.client(name);
    String id = agent.pending(ECHO, say("patient"));
    gateway.api(
        "PUT",
        "/policies/" + name,
        "{" + edit + ", \"approval\": {\"secondFactor\": \"optional\"}}");
    assertThat(gateway.approve(id).status()).isEqualTo(200);
    assertThat(agent.status(ECHO, say("patient"))).isEqualTo("ran");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"approval\": {\"secondFactor\": \"optional\", \"tools\": [\"echo\"]}}",
        "{\"approval\": {\"secondFactor\": \"optional\", \"quorum\": 2}}",
        "{\"approval\": {\"secondFactor\": \"optional\"}, \"guardian\": \"strict\"}",
        "{\"approval\": {\"secondFactor\": \"optional\"}, \"mode\": \"plan\"}"
      })
  void anEditThatChangesItsFindingsOrTermsVoidsAnApprovalForGood(String edited) {
    String name = connection(PLAIN);
    TestClient agent = gateway.client(name);
    String id = agent.pending(ECHO, say("void"));
    gateway.approve(id);
    gateway.api("PUT", "/policies/" + name, edited);
    assertThat(waited(agent, id)).isEqualTo("expired");
    gateway.audited("permission_timeout", id);
    gateway.api("PUT", "/policies/" + name, PLAIN);
    assertThat(agent.status(ECHO, say("void"))).isEqualTo("pending");
  }

  @ParameterizedTest
  @ValueSource(strings = {ECHO, RUN})
  void aLongCallIsStoredOnceAndStillShownWhole(String tool) {
    String name = connection(PLAIN);
    TestClient agent = gateway.client(name);
    String text = "make " + "lorem ipsum ".repeat(17_000) + "the-end";
    String key = tool.equals(RUN) ? "command" : "text";
    String arguments = Json.text(Json.object().put(key, text));
    String id = agent.pending(tool, arguments);
    assertThat(stored(name)).isLessThan(text.length() * 3L / 2);
    gateway.approve(id);
    assertThat(agent.status(tool, arguments)).isEqualTo("ran");
    assertThat(stored(name)).isLessThan(text.length() * 3L / 2);

    JsonNode used = gateway.approval(id);
    assertThat(used.path("arguments").path(key).asText()).isEqualTo(text);
    assertThat(used.at("/facts/commands/0").asText()).isEqualTo(tool.equals(RUN) ? text : "");
    assertThat(gateway.audited("call_forwarded", id).path("arguments").path(key).asText())
        .isEqualTo(text);
  }

  /** The characters that a connection's requests and records hold of calls. */
  private long stored(String connection) {
    return gateway.selectOne(
        Long.class,
        """
                        SELECT (SELECT SUM(LENGTH(arguments) + LENGTH(details)) FROM approvals WHERE connection = ?)
                          + (SELECT SUM(LENGTH(arguments)) FROM audit WHERE connection = ?)
                        """,
        connection,
        connection);
  }

  @Test
  void anApprovalOfAnotherDefinitionIsVoidBeforeTheCallIsRepeated() {
    TestClient agent = agent();
    String id = agent.pending(ECHO, say("redefined"));
    gateway.approve(id);
    gateway.execute("UPDATE approvals SET definition = 'earlier' WHERE id = ?", id);
    assertThat(waited(agent, id)).isEqualTo("expired");
  }

  @Test
  void aSweepReadsARequestOnlyIfItMayHaveLapsed() {
    TestClient agent = agent();
    ExpiryCandidates candidates = gateway.bean(ExpiryCandidates.class);
    candidates.next();
    String id = agent.pending(ECHO, say("suspect"));
    assertThat(candidates.next()).extracting(Approval::id).contains(id);
    assertThat(candidates.next()).extracting(Approval::id).doesNotContain(id);
    connection(PLAIN);
    assertThat(candidates.next()).extracting(Approval::id).contains(id);
    candidates.doubtAll();
    assertThat(candidates.next()).extracting(Approval::id).contains(id);
  }

  @Test
  void disablingAnApproverVoidsWhatTheyAllowed() {
    ObjectNode admin =
        Json.object()
            .put("role", "admin")
            .put("tokenHash", Hashes.sha256Hex(TestGateway.token("leaver")));
    gateway.bean(Settings.class).update(edit -> edit.put(Section.USERS, "leaver", admin));
    TestClient agent = agent();
    String id = agent.pending(ECHO, say("leaver"));
    assertThat(
            gateway
                .api(
                    "POST", "/approvals/" + id + "/approve", "{\"remember\": \"always\"}", "leaver")
                .status())
        .isEqualTo(200);
    gateway
        .bean(Settings.class)
        .update(edit -> edit.put(Section.USERS, "leaver", admin.put("disabled", true)));
    assertThat(agent.status(ECHO, say("leaver"))).isEqualTo("pending");
  }

  @Test
  void aQuorumCountsPeopleAndCannotBeRemembered() {
    TestClient agent =
        gateway.client(
            connection("{\"approval\": {\"secondFactor\": \"optional\", \"quorum\": 2}}"));
    String id = agent.pending(ECHO, say("pair"));
    assertThat(gateway.approve(id, "{\"remember\": \"session\"}").status()).isEqualTo(422);
    gateway.approve(id);
    assertThat(gateway.approve(id).json().path("status").asText()).isEqualTo("pending");
    assertThat(
            gateway
                .api("POST", "/approvals/" + id + "/approve", "{}", "dev")
                .json()
                .path("status")
                .asText())
        .isEqualTo("approved");
  }

  @Test
  void aBatchGoesOnPastASettledRequestAndSaysWhich() {
    TestClient agent = agent();
    List<String> ids =
        Stream.of("one", "two", "three", "four").map(n -> agent.pending(ECHO, say(n))).toList();
    gateway.api("POST", "/approvals/" + ids.get(0) + "/deny", null);

    assertThat(batch("approve", List.of(ids.get(1), "unknown")).status()).isEqualTo(404);
    assertThat(batch("approve", ids.subList(0, 2)).json().path("skipped"))
        .isEqualTo(Json.array(ids.subList(0, 1)));
    assertThat(batch("approve", ids.subList(0, 2)).status()).isEqualTo(409);
    assertThat(batch("deny", ids.subList(1, 4)).json().path("skipped"))
        .isEqualTo(Json.array(ids.subList(1, 2)));
    assertThat(ids.stream().map(id -> waited(agent, id)))
        .containsExactly("denied", "approved", "denied", "denied");
  }

  @Test
  void aBatchOfDenialsLetsOthersWriteBetweenThem() {
    TestClient agent = agent();
    List<String> ids = Stream.of("first", "next").map(n -> agent.pending(ECHO, say(n))).toList();
    List<Approval.Status> seen = new CopyOnWriteArrayList<>();
    gateway
        .bean(Signals.class)
        .subscribe(
            Lifecycle.TOPIC,
            id -> {
              if (id.equals(ids.get(0))) {
                seen.add(gateway.bean(Approvals.class).find(ids.get(1)).status());
              }
            });

    assertThat(batch("deny", ids).json().path("items").findValuesAsText("status"))
        .containsExactly("denied", "denied");
    assertThat(seen).containsExactly(Approval.Status.PENDING);
  }

  /** Three requests of a few characters, of which two fill a page with their words. */
  private static List<String> expanding(TestClient agent) {
    return Stream.of("1", "2", "3")
        .map(
            n ->
                agent.pending(
                    RUN, "{\"command\": \"nice nice nice mytool {a..z}{a..z}{a..f}" + n + "\"}"))
        .toList();
  }

  @Test
  void aPageCountsWhatItsRequestsExpandTo() {
    List<String> ids = expanding(agent());
    JsonNode page = gateway.api("GET", "/approvals", null).json();
    JsonNode next =
        gateway.api("GET", "/approvals?limit=1&cursor=" + page.path("next").asText(), null).json();
    batch("deny", ids);

    assertThat(page.path("items").findValuesAsText("id")).containsExactly(ids.get(2), ids.get(1));
    assertThat(next.at("/items/0/id").asText()).isEqualTo(ids.get(0));
  }

  @Test
  void aBatchAnswersAllOfItsRequestsAndRepeatsOnlyAPageOfTheirDetails() {
    TestClient agent = agent();
    List<String> ids = expanding(agent);
    JsonNode items = batch("approve", ids).json().path("items");

    assertThat(items.findValuesAsText("status"))
        .containsExactly("approved", "approved", "approved");
    assertThat(items.valueStream().map(item -> item.has("facts") || item.has("arguments")))
        .containsExactly(true, true, false);
    assertThat(gateway.audited("permission_granted", ids.get(2)).at("/arguments/command").asText())
        .endsWith("{a..f}3");
    assertThat(agent.status("approval_wait", "{\"id\": \"" + ids.get(2) + "\", \"run\": true}"))
        .isEqualTo("ran");
  }

  @Test
  void aWaitReadsARequestsDetailsOnlyOnceItIsApproved() {
    String name = connection(PLAIN);
    String id = gateway.client(name).pending(ECHO, say("unread"));
    String identity = gateway.bean(Approvals.class).find(id).subject().identity();
    Mono<Approval> read =
        Mono.defer(
            () ->
                gateway
                    .bean(Waits.class)
                    .settled(
                        id, identity, null, Duration.ZERO, BaseDownstream.absent(), pending -> {}));

    assertThat(read.block().details()).isEqualTo(Approval.Details.NONE);
    gateway.approve(id);
    assertThat(read.block().arguments()).isEqualTo(Json.read(say("unread")));
  }

  private Http.Response batch(String answer, List<String> ids) {
    return gateway.api("POST", "/approvals/" + answer, "{\"ids\": " + Json.array(ids) + "}");
  }

  @Test
  void aDeletedVotersVoteLapsesAndDoesNotPassToTheNamesNextHolder() {
    String voter = "{\"role\": \"admin\"}";
    gateway.api("PUT", "/users/voter", voter);
    TestClient agent =
        gateway.client(
            connection("{\"approval\": {\"secondFactor\": \"optional\", \"quorum\": 2}}"));
    String id = agent.pending(ECHO, say("vote"));
    String refused = agent.pending(ECHO, say("refused"));
    Actor actor = gateway.bean(People.class).find("voter");
    Answers answers = gateway.bean(Answers.class);
    answers.approve(actor, new Answers.Yes(List.of(id), Remember.ONCE, null), Proof.NONE);
    answers.deny(actor, refused, null);

    gateway.api("DELETE", "/users/voter", null);
    gateway.api("PUT", "/users/voter", voter);

    assertThat(gateway.approval(refused).path("decidedBy").asText()).isEqualTo("voter/deleted");
    assertThat(gateway.approval(id).path("approvedBy")).isEmpty();
    assertThat(gateway.approval(id).path("lapsedVotes"))
        .containsExactly(TextNode.valueOf("voter/deleted"));
    assertThat(gateway.approve(id).json().path("status").asText()).isEqualTo("pending");
    gateway.api("DELETE", "/users/voter", null);
  }

  @Test
  void aRequestKeepsWhenAndHowItWasAnsweredAndWhyItExpired() {
    TestClient agent = agent();
    String answered = agent.pending(ECHO, say("answered"));
    String ignored = agent.pending(ECHO, say("ignored"));
    gateway.clock().advance(Duration.ofMinutes(2));
    gateway.approve(answered, "{\"remember\": \"always\"}");
    gateway.clock().advance(Duration.ofMinutes(10));

    JsonNode item = gateway.approval(answered);
    assertThat(Instant.parse(item.path("decidedAt").asText()))
        .isAfterOrEqualTo(Instant.parse(item.path("createdAt").asText()).plusSeconds(120));
    assertThat(Stream.of("remember", "covers", "note").map(key -> item.path(key).asText()))
        .containsExactly("always", "{\"text\":\"answered\"}", "The approval was not used in time.");
    assertThat(gateway.approval(ignored).path("note").asText())
        .isEqualTo("Nobody answered in time.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"before the answer", "after the answer", "never"})
  void aSessionAllowanceGoesToTheSessionThatRepeatsTheCall(String firstSessionEnds) {
    String name = connection(PLAIN);
    TestClient first = gateway.client(name);
    String id = first.pending(ECHO, say("asked"));
    if (firstSessionEnds.startsWith("before")) {
      first.endSession();
    }
    gateway.approve(id, "{\"remember\": \"session\"}");
    if (firstSessionEnds.startsWith("after")) {
      first.endSession();
    }

    TestClient second = gateway.client(name);
    assertThat(second.status(ECHO, say("asked"))).isEqualTo("ran");
    assertThat(second.status(ECHO, say("further"))).isEqualTo("ran");
    assertThat(gateway.client(name).status(ECHO, say("elsewhere"))).isEqualTo("pending");
    second.endSession();
    await().until(() -> !gateway.api("GET", "/allowances", null).text().contains('"' + name + '"'));
  }

  @Test
  void approvingTakesASecondFactorByDefault() {
    String id = gateway.client(connection("{}")).pending(ECHO, say("factor"));
    assertThat(gateway.approve(id).status()).isEqualTo(403);
    assertThat(gateway.api("POST", "/approvals/" + id + "/deny", null, "dev").status())
        .isEqualTo(200);
  }

  @Test
  void aSessionAllowanceCoversItsToolUnderItsPrefixUntilTheSessionEnds() {
    String name = connection(PLAIN);
    TestClient agent = gateway.client(name);
    String id = agent.pending(SAVE, "{\"path\": \"/srv/app/src/a\"}");
    assertThat(
            gateway
                .approve(id, "{\"remember\": \"session\", \"pathPrefix\": \"/srv/app/sr\"}")
                .status())
        .isEqualTo(422);
    gateway.approve(id, "{\"remember\": \"session\", \"pathPrefix\": \"/srv/app/src/\"}");
    assertThat(
            Stream.of("src/a", "src/b", "src/../b", "src2/b", "src/.env")
                .map(path -> agent.status(SAVE, "{\"path\": \"/srv/app/" + path + "\"}")))
        .containsExactly("ran", "ran", "pending", "pending", "denied");
    assertThat(gateway.client(name).status(SAVE, "{\"path\": \"/srv/app/src/c\"}"))
        .isEqualTo("pending");
    agent.endSession();
    await().until(() -> !gateway.api("GET", "/allowances", null).text().contains('"' + name + '"'));
  }

  @Test
  void aStatelessClientsSessionAllowanceEndsAfterThirtyIdleMinutes() {
    String name = connection(PLAIN);
    Mcp client = Mcp.stateless(gateway, name, "{}");
    Function<String, JsonNode> call = text -> decision(client.call(ECHO, say(text)).result());
    gateway.approve(call.apply("first").path("id").asText(), "{\"remember\": \"session\"}");
    for (int minutes : new int[] {20, 20}) {
      gateway.clock().advance(Duration.ofMinutes(minutes));
      assertThat(call.apply("busy").isMissingNode()).isTrue();
    }
    gateway.clock().advance(Duration.ofMinutes(31));
    assertThat(call.apply("idle").path("status").asText()).isEqualTo("pending");
  }

  @Test
  void alwaysCoversOneCommandUntilItIsRevoked() {
    String name = connection(PLAIN);
    TestClient agent = gateway.client(name);
    gateway.approve(
        agent.pending(RUN, "{\"command\": \"npm test\"}"), "{\"remember\": \"always\"}");
    assertThat(
            Stream.of(
                    "\"npm test\"",
                    "\"npm test\", \"timeout_ms\": 5",
                    "\"npm test; npm publish\"",
                    "\"npm test\", \"cwd\": \"/other\"",
                    "\"npm test\", \"on_timeout\": \"npm publish\"",
                    "\"npm test\", \"stdin\": \"y\"")
                .map(rest -> agent.status(RUN, "{\"command\": " + rest + "}")))
        .containsExactly("ran", "ran", "pending", "pending", "pending", "pending");
    JsonNode allowance = gateway.api("GET", "/allowances", null, "dev").json().path("items").get(0);
    assertThat(allowance.path("covers").asText()).contains("npm test");
    assertThat(
            gateway
                .api("DELETE", "/allowances/" + allowance.path("id").asText(), null, "dev")
                .status())
        .isEqualTo(204);
    assertThat(agent.status(RUN, "{\"command\": \"npm test\"}")).isEqualTo("pending");
  }

  @Test
  void aPersonsYesStandsInForConfirmButAnAllowanceDoesNot() {
    TestClient agent = agent();
    Http.Response shown =
        gateway.approve(
            agent.pending(RUN, "{\"command\": \"git clean -f\"}"), "{\"remember\": \"always\"}");
    assertThat(shown.json().path("reason").asText()).contains("discards work", "In mode default");
    assertThat(agent.status(RUN, "{\"command\": \"git clean -f\"}")).isEqualTo("ran");
    assertThat(agent.status(RUN, "{\"command\": \"git clean -f\"}"))
        .isEqualTo("confirmation_required");
    assertThat(agent.status(RUN, "{\"command\": \"git clean -f\", \"confirm\": true}"))
        .isEqualTo("ran");
  }

  @Test
  void aHardAskIsNeitherRememberedNorLiftedByThePolicysAllowances() {
    TestClient agent =
        gateway.client(
            connection(
                """
        {"allowances": [{"tool": "echo"}, {"tool": "save"}], "approval": {"secondFactor": "optional", "tools": ["save"]}}"""));
    assertThat(agent.status(ECHO, "{}")).isEqualTo("ran");
    assertThat(
            gateway
                .approve(
                    agent.pending(SAVE, "{\"path\": \"/srv/a\"}"), "{\"remember\": \"always\"}")
                .status())
        .isEqualTo(422);
  }

  @Test
  void aRestartKeepsRequestsDemotionsAndAlwaysAndEndsSessionAllowancesOnlyWithoutReplicas() {
    TestClient agent = agent();
    gateway.approve(agent.pending(SAVE, "{\"path\": \"/srv/a\"}"), "{\"remember\": \"session\"}");
    gateway.approve(agent.pending(ECHO, say("kept")), "{\"remember\": \"always\"}");
    agent.call(ECHO, say("kept"));
    String id = agent.pending(ECHO, say("durable"));
    String wayward =
        connection("{\"mode\": \"auto\", \"escalation\": {\"manualOnPaths\": [\"/srv/billing\"]}}");
    TestClient demoted = gateway.client(wayward);
    demoted.pending("mcp__up__look", "{\"path\": \"/srv/billing/a\"}");

    gateway.restart();

    assertThat(gateway.approve(id).status()).isEqualTo(200);
    assertThat(
            List.of(
                agent.status(ECHO, say("durable")),
                agent.status(ECHO, say("kept")),
                agent.status(SAVE, "{\"path\": \"/srv/b\"}"),
                demoted.status(ECHO, "{}")))
        .containsExactly(
            "ran", "ran", gateway.bean(Database.class).shared() ? "ran" : "pending", "pending");
    assertThat(gateway.api("DELETE", "/escalations/" + wayward, null, "dev").status())
        .isEqualTo(403);
    gateway.api("DELETE", "/escalations/" + wayward, null);
    assertThat(demoted.status(ECHO, say("reset"))).isEqualTo("ran");
  }

  @Test
  void failuresDemoteAndSuccessesPromoteButACommandsExitCountsForNothing() {
    TestClient agent =
        gateway.client(
            connection(
                """
        {"mode": "auto", "escalation": {"promoteAfterSuccesses": 2}, "approval": {"secondFactor": "optional"}}"""));
    IntStream.range(0, 3)
        .forEach(n -> agent.call(RUN, "{\"command\": \"false\", \"fails\": true}"));
    agent.call("mcp__up__fail", "{}");
    agent.call("mcp__up__look", "{\"path\": \"/etc/passwd\"}");
    assertThat(agent.status("mcp__up__fail", "{}")).isEqualTo("ran");
    for (String path : List.of("{\"path\": \"/srv/1\"}", "{\"path\": \"/srv/2\"}")) {
      String id = agent.pending("mcp__up__look", path);
      assertThat(gateway.approve(id).json().path("hard").asBoolean()).isTrue();
      agent.call("mcp__up__look", path);
    }
    assertThat(List.of(agent.status(SAVE, "{\"path\": \"/srv/a\"}"), agent.status(ECHO, "{}")))
        .containsExactly("ran", "pending");
  }

  @Test
  void aDenialOutlastsAPromotion() {
    TestClient agent =
        gateway.client(
            connection(
                """
        {"mode": "manual", "escalation": {"promoteAfterSuccesses": 1}, "approval": {"secondFactor": "optional"}}"""));
    String refused = "{\"path\": \"/srv/refused\"}";
    gateway.deny(agent.pending(SAVE, refused));
    gateway.approve(agent.pending(ECHO, "{}"));
    agent.call(ECHO, "{}");
    assertThat(List.of(agent.status(SAVE, "{\"path\": \"/srv/a\"}"), agent.status(SAVE, refused)))
        .containsExactly("ran", "denied");
  }

  @Test
  void anAttemptOnAManualPathDemotesThoughTheModeDeniesIt() {
    TestClient agent =
        gateway.client(
            connection(
                "{\"mode\": \"plan\", \"escalation\": {\"manualOnPaths\": [\"/srv/billing\"]}}"));
    assertThat(agent.status(SAVE, "{\"path\": \"/srv/billing/a\"}")).isEqualTo("denied");
    assertThat(agent.status("mcp__up__look", "{}")).isEqualTo("pending");
  }

  @Test
  void theListIsNewestFirstInPagesAndMasksSecrets() {
    TestClient agent = agent();
    String older = agent.pending(ECHO, say("page \\u0000"));
    String newer = agent.pending(ECHO, say("with " + TestGateway.token("boss")));
    for (String filter : List.of("?limit=1", "?limit=1&status=pending")) {
      Http.Response first = gateway.api("GET", "/approvals" + filter, null, "dev");
      JsonNode second =
          gateway
              .api(
                  "GET",
                  "/approvals" + filter + "&cursor=" + first.json().path("next").asText(),
                  null,
                  "dev")
              .json();
      assertThat(
              List.of(first.json().at("/items/0/id").asText(), second.at("/items/0/id").asText()))
          .containsExactly(newer, older);
      assertThat(first.text()).doesNotContain(TestGateway.token("boss"));
    }
    assertThat(gateway.api("GET", "/approvals?status=soon", null).status()).isEqualTo(422);
    assertThat(gateway.approve(older, "{\"remembr\": 1}").text()).contains("remembr");
  }
}
