package dev.toolgate.endpoint.http;

import static dev.toolgate.testing.TestClient.text;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.admission.Admission;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.telemetry.Metrics;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is charged to a connection, for how long, and what it meets when its share is used up. */
class SharesTest {
  private static final long POOL = Runtime.getRuntime().maxMemory() / 5 * 4;
  private static final String CALL =
      "{'jsonrpc':'2.0','id':%d,'method':'tools/call','params':{'name':'mcp__up__%s','arguments':%s}}";
  private static final String EXPANDING = "echo {a..z}{a..z}{a..m}";

  @AutoClose
  private static final TestGateway gateway =
      TestGateway.start(
          "mcpServers:\n  up: %s\npolicies:\n  agent: {mode: auto}\n  other: {mode: auto}"
              .formatted(Peers.entry(Peers.NODE_DIR.resolve("heavy.mjs"))));

  private static final Admission admission = gateway.bean(Admission.class);
  private final List<Admission.Charge> ballast = new ArrayList<>();
  private final Admission.Account account = admission.connection("agent");
  private final TestClient agent = gateway.client("agent");

  @AfterEach
  void everyChargeIsLetGo() {
    ballast.forEach(Admission.Charge::release);
    soon().until(() -> admission.used() == 0);
  }

  private Admission.Charge ballast() {
    ballast.add(account.open());
    return ballast.get(ballast.size() - 1);
  }

  private void useUpTheShare() {
    soon().until(() -> admission.used() == 0);
    assertThat(ballast().tryGrow(POOL / 16)).isTrue();
    assertThat(ballast().tryGrow(POOL / 16)).isTrue();
  }

  private static void assertOtherIsServed() {
    assertThat(text(gateway.client("other").call("mcp__up__big", "{\"bytes\":300000}")))
        .hasSize(300_000);
  }

  private static double noRoom() {
    String series = "toolgate_verdicts_total{stage=\"admission\",verdict=\"no_room\"} ";
    return gateway
        .bean(Metrics.class)
        .scrape()
        .lines()
        .filter(line -> line.startsWith(series))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .sum();
  }

  private static RawSocket send(String head, String body) throws IOException {
    String session = RawSocket.headers(Mcp.session(gateway, "agent", "{}"));
    return new RawSocket(gateway)
        .write("POST /mcp HTTP/1.1\r\n" + session + head + "\r\n\r\n" + body);
  }

  private static RawSocket call(String tool, String arguments) throws IOException {
    String body = CALL.formatted(1, tool, arguments).replace('\'', '"');
    return send("Content-Length: " + body.length(), body);
  }

  @Test
  void callsWaitForRoomWhileCancellationsAndOtherConnectionsPass() {
    useUpTheShare();
    CompletableFuture<JsonNode> small = agent.callAsync("mcp__up__measure", "{}");
    CompletableFuture<JsonNode> large =
        agent.callAsync("mcp__up__measure", "{\"text\":\"" + "x".repeat(100_000) + "\"}");
    soon().until(() -> account.waiters() == 2);

    assertOtherIsServed();
    String cancel =
        "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":0}}";
    assertThat(agent.post(cancel).status()).isEqualTo(202);
    assertThat(small).isNotDone();

    ballast.forEach(Admission.Charge::release);
    assertThat(text(small.join())).isEqualTo("0");
    assertThat(text(large.join())).isEqualTo("100000");
  }

  @Test
  void aConnectionWithTooManyWaitingIsRefusedAtOnceByName() {
    useUpTheShare();
    double before = noRoom();
    while (account.waiters() < 256) {
      ballast().grow(1).subscribe();
    }
    Http.Response refused = agent.post(CALL.formatted(1, "measure", "{}").replace('\'', '"'));
    assertThat(refused.status()).isEqualTo(503);
    assertThat(refused.text()).contains("connection agent", "its share", "Nothing was run");
    assertThat(noRoom()).isEqualTo(before + 1);
  }

  @Test
  void aBodyThatStopsIsChargedOnlyForWhatHasCome() throws IOException {
    try (RawSocket stalled =
        send("Transfer-Encoding: chunked", "11170\r\n" + " ".repeat(70_000) + "\r\n")) {
      soon().until(() -> admission.used() >= 4 * 70_000);
      assertThat(admission.used()).isLessThan(5 * 70_000);
      assertThat(stalled.hasNews()).isFalse();
    }
  }

  @Test
  void aCallsValuesStayChargedAfterItsClientHasLeft() throws IOException {
    Path began = Scratch.directory().resolve("began");
    Path until = began.resolveSibling("until");
    String rows = "{},".repeat(21_000);
    RawSocket socket =
        call("slow", "{'began':'%s','until':'%s','rows':[%s0]}".formatted(began, until, rows));
    soon().until(() -> Files.exists(began));
    socket.close();
    soon().until(() -> !gateway.bean(McpSockets.class).busy());

    assertThat(admission.used()).isGreaterThan(21_000 * 80);
    Scratch.write(until, "");
  }

  @Test
  void whatAShortCommandExpandsToIsChargedWhileItRuns() {
    Path began = Scratch.directory().resolve("began");
    Path until = began.resolveSibling("until");
    CompletableFuture<JsonNode> call =
        agent.callAsync(
            "mcp__up__slow",
            "{'began':'%s','until':'%s','command':'%s'}"
                .formatted(began, until, EXPANDING)
                .replace('\'', '"'));
    soon().until(() -> Files.exists(began));

    assertThat(admission.used()).isGreaterThan(1 << 20);
    Scratch.write(until, "");
    assertThat(text(call.join())).isEqualTo("finished");
  }

  @Test
  void aCommandWithNoRoomForWhatItExpandsToIsNotSentAndOthersAre() {
    soon().until(() -> admission.used() == 0);
    assertThat(ballast().keepJudged(POOL / 5 - (100 << 10))).isTrue();
    double before = noRoom();
    String expanding = "{\"command\":\"" + EXPANDING + "\"}";

    assertThat(text(agent.call("mcp__up__run", expanding)))
        .contains("was not sent", "connection agent has no memory left", "safe to repeat");
    assertThat(noRoom()).isEqualTo(before + 1);
    assertThat(agent.status("mcp__up__run", "{\"command\":\"ls\"}")).isEqualTo("ran");
    assertThat(gateway.client("other").status("mcp__up__run", expanding)).isEqualTo("ran");
    ballast.forEach(Admission.Charge::release);
    assertThat(agent.status("mcp__up__run", expanding)).isEqualTo("ran");
  }

  @Test
  void anUnreadAnswerIsChargedToItsConnectionAndNoLongerToItsServer() throws IOException {
    int size = 20 << 20;
    try (RawSocket socket = call("big", "{'bytes':" + size + "}")) {
      soon().until(socket::hasNews);
      soon().until(() -> admission.used() < 2L * size);
      assertThat(admission.used()).isGreaterThan(size);
      assertOtherIsServed();
      assertThat(socket.read().body().length()).isGreaterThan(size);
    }
  }

  @Test
  void aFloodThatIsNotReadTakesBoundedMemory() throws IOException {
    try (RawSocket socket = call("flood", "{'lines':30000}")) {
      soon().until(socket::hasNews);
      // The server has one pipe, so the whole flood comes before this answer.
      assertOtherIsServed();
      assertThat(admission.used()).isLessThan(5 << 20);
      assertThat(socket.read().body()).contains("flooded");
    }
  }

  @Test
  void answersPastWhatAConnectionMayHaveUnreadAreWithheldAndSmallOnesStillCome() {
    Mcp session = Mcp.bare(gateway, "agent").initialized("2025-03-26", "{}");
    int large = 2 << 20;
    ballast().keep(POOL / 3 - large / 2);
    String big = "{'bytes':" + large + "}";
    JsonNode answers =
        session.postWhole(
            List.of(
                    CALL.formatted(1, "big", big),
                    CALL.formatted(2, "big", big),
                    CALL.formatted(3, "big", "{'bytes':2}"))
                .toString());

    List<String> texts = answers.valueStream().map(one -> text(one.path("result"))).toList();
    assertThat(texts).filteredOn(one -> one.length() == large).hasSize(1);
    assertThat(texts)
        .filteredOn(one -> one.contains("The call ran"))
        .singleElement()
        .asString()
        .contains("connection agent");
    assertThat(texts.get(2)).isEqualTo("xx");
  }
}
