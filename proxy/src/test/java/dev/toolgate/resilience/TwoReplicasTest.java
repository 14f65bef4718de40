package dev.toolgate.resilience;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.store.Database;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Two replicas that start at once on an empty PostgreSQL. Sessions and servers have tests of their
 * own.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TwoReplicasTest {
  private static final String ECHO = "mcp__up__echo";

  private final FakeUpstream up = new FakeUpstream();
  private final String yaml =
      Served.yaml(up.entry())
          + "  crowded: {mode: default}\n  paced: {mode: auto, rateLimit: 10/1h}\n  thrifty: {mode: default, approval: {secondFactor: optional}, rateLimit: 1/1h}\n"
          + Postgres.yaml();
  private final List<TestGateway> replicas =
      Stream.generate(
              () ->
                  CompletableFuture.supplyAsync(
                      () -> TestGateway.start(yaml), task -> new Thread(task).start()))
          .limit(2)
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
  private final TestGateway one = replicas.get(0);
  private final TestGateway two = replicas.get(1);

  /** A server that is still starting when the database goes would return only after a back-off. */
  @BeforeAll
  void theServerIsUpOnBoth() {
    assertThat(onBoth("free", 2, n -> "{}")).containsOnly("ran");
  }

  @AfterEach
  void theLogIsOneChain() {
    assertThat(two.api("GET", "/audit/verify", null).json().path("intact").asBoolean()).isTrue();
  }

  @AfterAll
  void stop() {
    replicas.forEach(TestGateway::close);
    up.close();
  }

  @Test
  void aRateLimitHoldsOverBoth() {
    assertThat(onBoth("paced", 40, n -> "{}")).filteredOn("ran"::equals).hasSize(10);
    assertThat(decision(two.client("paced").call(ECHO, "{}")).path("retryAfterSeconds").asInt())
        .isBetween(300, 420);

    two.approve(one.client("thrifty").pending(ECHO, "{}"));
    assertThat(two.client("thrifty").status(ECHO, "{}")).isEqualTo("ran");
    assertThat(one.client("thrifty").status(ECHO, "{}")).isEqualTo("rate_limited");
  }

  @Test
  void anApprovalOnOneWakesAWaitOnTheOtherAndRunsOnceAcrossBoth() {
    TestClient agent = one.client("careful");
    String id = agent.pending(ECHO, "{\"text\":\"shared\"}");
    CompletableFuture<JsonNode> wait = agent.callAsync("approval_wait", "{\"id\":\"" + id + "\"}");
    assertThat(two.client("careful").pending(ECHO, "{\"text\":\"shared\"}")).isEqualTo(id);
    two.approve(id);
    assertThat(decision(wait.join()).path("status").asText()).isEqualTo("approved");

    assertThat(onBoth("careful", 20, n -> "{\"text\":\"shared\"}")).containsOnlyOnce("ran");
    assertThat(up.calls("shared")).hasSize(1);
  }

  @Test
  void whatTheApiStoresOnOneIsThereAtOnceOnTheOther() {
    for (int n = 0; n < 10; n++) {
      assertThat(one.api("PUT", "/policies/p" + n, "{}").status()).isEqualTo(200);
      assertThat(two.api("GET", "/policies/p" + n, null).status()).isEqualTo(200);
    }
  }

  @Test
  void aRevokedConnectionForwardsNothingEvenIfTheSignalIsLost() {
    String entry =
        "{\"user\":\"boss\",\"policy\":\"free\",\"token\":\"" + TestGateway.token("brief") + "\"}";
    assertThat(two.api("PUT", "/connections/brief", entry).status()).isEqualTo(200);
    TestClient agent = two.client("brief");
    assertThat(agent.status(ECHO, "{}")).isEqualTo("ran");
    one.bean(Database.class)
        .update(
            handle -> {
              handle.execute("DELETE FROM settings WHERE name = 'brief'");
              handle.execute("UPDATE settings_revision SET revision = revision + 1");
            });
    agent.callAsync(ECHO, "{\"text\":\"revoked\"}").handle((answer, error) -> true).join();
    assertThat(up.calls("revoked")).isEmpty();
  }

  @Test
  void thePendingLimitCountsBoth() {
    assertThat(onBoth("crowded", 30, n -> "{\"n\":" + n + "}"))
        .containsOnly("pending", "rate_limited")
        .filteredOn("pending"::equals)
        .hasSize(20);
  }

  @Test
  void anAllowanceHoldsOnBothUntilEitherRevokesIt() {
    String arguments = "{\"command\":\"make all\"}";
    TestClient elsewhere = two.client("careful");
    String id = one.client("careful").pending("mcp__up__run", arguments);
    one.approve(id, "{\"remember\":\"always\"}");
    assertThat(elsewhere.status("mcp__up__run", arguments)).isEqualTo("ran");
    assertThat(elsewhere.status("mcp__up__run", arguments)).isEqualTo("ran");

    String allowance = two.api("GET", "/allowances", null).json().at("/items/0/id").asText();
    one.api("DELETE", "/allowances/" + allowance, null);
    assertThat(elsewhere.status("mcp__up__run", arguments)).isEqualTo("pending");
  }

  @Test
  void withoutTheDatabaseEveryCallIsRefusedAndBothRecoverByThemselves() {
    TestClient free = one.client("free");
    TestClient careful = one.client("careful");
    String id = careful.pending(ECHO, "{\"text\":\"outage\"}");
    CompletableFuture<JsonNode> wait =
        careful.callAsync("approval_wait", "{\"id\":\"" + id + "\"}");
    assertThat(free.status(ECHO, "{}")).isEqualTo("ran");

    Postgres.stop();
    try {
      // If these calls waited for a database connection in turn, the client would time out.
      List<CompletableFuture<JsonNode>> calls =
          IntStream.range(0, 200)
              .mapToObj(n -> (n % 2 == 0 ? free : careful).callAsync(ECHO, "{\"text\":\"outage\"}"))
              .toList();
      assertThat(calls.stream().map(CompletableFuture::join))
          .allSatisfy(
              refused -> {
                assertThat(decision(refused).path("status").asText())
                    .isEqualTo("upstream_unavailable");
                assertThat(text(refused)).contains("database");
              });
      assertThat(two.approve(id).status()).isEqualTo(503);
      assertThat(health(one)).isEqualTo(503);
      assertThat(up.calls("outage")).isEmpty();
    } finally {
      Postgres.start();
    }

    await().atMost(Duration.ofSeconds(30)).until(() -> health(one) == 200 && health(two) == 200);
    assertThat(onBoth("free", 4, n -> "{}")).containsOnly("ran");
    assertThat(two.approve(id).status()).isEqualTo(200);
    assertThat(decision(wait.join()).path("status").asText()).isEqualTo("approved");
    assertThat(careful.status(ECHO, "{\"text\":\"outage\"}")).isEqualTo("ran");
  }

  private static int health(TestGateway replica) {
    return Http.send("GET", replica.url() + "/health", null).status();
  }

  private List<String> onBoth(String connection, int count, IntFunction<String> arguments) {
    List<TestClient> agents = List.of(one.client(connection), two.client(connection));
    return IntStream.range(0, count)
        .mapToObj(n -> agents.get(n % 2).callAsync(ECHO, arguments.apply(n)))
        .toList()
        .stream()
        .map(result -> decision(result.join()).path("status").asText("ran"))
        .toList();
  }
}
