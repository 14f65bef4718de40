package dev.toolgate.resilience;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.toolgate.json.Json;
import dev.toolgate.serve.Gateway;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.TestClient;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code kill -9} under load. For a longer run, set the properties {@code kills} and {@code seed}.
 */
class KillTest {
  private static final String ECHO = "mcp__up__echo";

  private final Random random = new Random(Long.getLong("seed", 9));
  private final AtomicInteger numbers = new AtomicInteger();

  /** Each held call's request, by the call's text. */
  private final Map<String, String> held = new ConcurrentHashMap<>();

  private final Set<String> approvalSent = ConcurrentHashMap.newKeySet();
  private final Set<String> approved = ConcurrentHashMap.newKeySet();
  private final Set<String> denied = ConcurrentHashMap.newKeySet();

  @ParameterizedTest
  @CsvSource({"SQLite, 2", "PostgreSQL, 1"})
  void noCallRunsUnapprovedTwiceOrUnauditedAndNoDecisionIsLost(String database, int kills) {
    try (FakeUpstream up = new FakeUpstream();
        Served gateway =
            new Served(
                Served.yaml(up.entry()) + (database.equals("SQLite") ? "" : Postgres.yaml()))) {
      killUnderLoad(gateway);
      for (int round = 1; round < Integer.getInteger("kills", kills); round++) {
        gateway.launch();
        settleWhatWasOpen(gateway);
        killUnderLoad(gateway);
      }
      // The last start is not killed, so it needs no process of its own.
      Gateway last = gateway.startInThisProcess(Clock.systemUTC());
      try (last) {
        settleWhatWasOpen(gateway);
        assertAtMostOnceAndAudited(gateway, up);
      }
    }
  }

  private void assertAtMostOnceAndAudited(Served gateway, FakeUpstream up) {
    List<String> ran =
        up.calls("").stream()
            .map(line -> Json.read(line).at("/params/arguments/text").asText())
            .toList();
    Set<String> audited =
        gateway.audited("call_forwarded").stream()
            .map(record -> record.at("/arguments/text").asText())
            .collect(toSet());
    assertThat(ran).doesNotHaveDuplicates().allMatch(audited::contains, "audited");
    assertThat(ran.stream().filter(text -> text.startsWith("held")))
        .isNotEmpty()
        .allMatch(approvalSent::contains, "approved");
    // A kill between the record and the sending uses an approval up too: at most once.
    assertThat(approved).allMatch(audited::contains, "used");
    assertThat(gateway.chainIntact()).isTrue();
  }

  private void killUnderLoad(Served gateway) {
    int moment = held.size() + 8 + random.nextInt(16);
    List<CompletableFuture<Void>> agents = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      agents.add(untilCutOff(gateway.client("free"), this::callFreely));
      agents.add(untilCutOff(gateway.client("careful"), agent -> askAndAnswer(gateway, agent)));
    }
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(5 + random.nextInt(30)))
        .until(() -> held.size() >= moment || agents.stream().anyMatch(CompletableFuture::isDone));
    gateway.process().destroyForcibly().onExit().join();
    agents.forEach(CompletableFuture::join);
  }

  private void callFreely(TestClient agent) {
    assertThat(agent.status(ECHO, arguments("free " + numbers.incrementAndGet()))).isEqualTo("ran");
  }

  private void askAndAnswer(Served gateway, TestClient agent) {
    int number = numbers.incrementAndGet();
    String text = "held " + number;
    String id = agent.pending(ECHO, arguments(text));
    held.put(text, id);
    if (random.nextInt(4) == 0) {
      gateway.api("POST", "/approvals/" + id + "/deny", "{}");
      denied.add(text);
      return;
    }
    approvalSent.add(text);
    gateway.api("POST", "/approvals/" + id + "/approve", "{}");
    approved.add(text);
    if (number % 3 != 0) { // The others are left for after the kill.
      assertThat(agent.status(ECHO, arguments(text))).isEqualTo("ran");
    }
  }

  /** Repeats every held call, as an agent that has lost its answer would. */
  private void settleWhatWasOpen(Served gateway) {
    TestClient agent = gateway.client("careful");
    held.forEach(
        (text, id) -> {
          String status =
              gateway.api("GET", "/approvals/" + id, null).json().path("status").asText();
          if (approved.contains(text)) {
            assertThat(status).as(text).isIn("approved", "used");
          } else if (denied.contains(text)) {
            assertThat(status).as(text).isEqualTo("denied");
          }
          switch (status) {
            case "approved" -> assertThat(agent.status(ECHO, arguments(text))).isEqualTo("ran");
            case "denied" -> assertThat(agent.status(ECHO, arguments(text))).isEqualTo("denied");
            default ->
                gateway.api(
                    "POST", "/approvals/" + agent.pending(ECHO, arguments(text)) + "/deny", "{}");
          }
        });
    // Among them those whose pending answer the kill cut off, which would fill the limit.
    gateway
        .api("GET", "/approvals?status=pending", null)
        .json()
        .path("items")
        .forEach(
            item -> gateway.api("POST", "/approvals/" + item.path("id").asText() + "/deny", "{}"));
    held.clear();
  }

  private static CompletableFuture<Void> untilCutOff(TestClient agent, Consumer<TestClient> step) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            for (int i = 0; i < 20_000; i++) {
              step.accept(agent);
            }
          } catch (CompletionException e) {
            assertThat(e).hasCauseInstanceOf(IOException.class);
          }
        },
        task -> new Thread(task).start());
  }

  private static String arguments(String text) {
    return Json.text(Json.object().put("text", text));
  }
}
