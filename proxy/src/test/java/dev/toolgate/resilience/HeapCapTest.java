package dev.toolgate.resilience;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.limits.Limits;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Each limit from both sides, and the worst that fits inside them, in one process that then stops.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HeapCapTest {
  private static final int ENVELOPE = 300;
  private static final String MEASURE = "mcp__up__measure";

  @AutoClose
  private final Served gateway = new Served(Served.fromClasses(), Served.yaml(Served.HEAVY));

  private final TestClient free = gateway.client("free");

  @AfterEach
  void itStillServes() {
    assertThat(gateway.log()).doesNotContain("OutOfMemory", "heap space", "\tat ");
    if (gateway.process().isAlive()) {
      assertThat(text(free.call(MEASURE, "{\"text\":\"abc\"}"))).isEqualTo("3");
    }
  }

  @Test
  void aRequestPastSixteenMebibytesIsRefused() {
    Http.Response refused = free.post(call(textOf("x", Limits.REQUEST_BYTES)));
    assertThat(refused.status()).isEqualTo(413);
    assertThat(refused.text()).contains("16 MiB");
  }

  @Test
  void requestsJustInsideTheLimitPassAtOnce() {
    int length = Limits.REQUEST_BYTES - ENVELOPE;
    String arguments = textOf("€", length);
    assertThat(atOnce(5, n -> free.callAsync(MEASURE, arguments).thenApply(TestClient::text)))
        .containsOnly("" + length);
  }

  @Test
  void aRequestInsideTheLimitPassesThoughEscapesTripleIt() {
    int emoji = (Limits.REQUEST_BYTES - ENVELOPE) / 4;
    Http.Response answer = free.post(call("{\"text\":\"" + "😀".repeat(emoji) + "\"}"));
    assertThat(answer.json().at("/result/content/0/text").asText()).isEqualTo("" + 2 * emoji);
  }

  @Test
  void requestsJustInsideTheLimitAreHeldListedAndApprovedAtOnce() {
    TestClient careful = gateway.client("careful");
    IntFunction<String> arguments = n -> textOf("" + n, Limits.REQUEST_BYTES - ENVELOPE);
    List<String> ids =
        atOnce(
            4,
            n ->
                careful
                    .callAsync(MEASURE, arguments.apply(n))
                    .thenApply(result -> decision(result).path("id").asText(text(result))));
    assertThat(
            atOnce(
                6,
                n ->
                    CompletableFuture.supplyAsync(
                        () ->
                            gateway
                                .api("GET", "/approvals", null)
                                .json()
                                .at("/items/0/id")
                                .asText(),
                        task -> new Thread(task).start())))
        .isSubsetOf(ids);
    gateway.api("POST", "/approvals/" + ids.get(0) + "/approve", "{}");
    assertThat(careful.status(MEASURE, arguments.apply(0))).isEqualTo("ran");
  }

  @Test
  void resultsJustInsideTheLimitPassAtOnceAndOnePastItFailsAlone() {
    int length = Limits.RESULT_BYTES - ENVELOPE;
    CompletableFuture<JsonNode> past =
        free.callAsync("mcp__up__big", "{\"bytes\":" + (Limits.RESULT_BYTES + (1 << 20)) + "}");
    // One character outside Latin-1 doubles what a Java string takes.
    IntFunction<String> arguments =
        n -> "{\"bytes\":" + length + (n == 0 ? ",\"first\":\"€\"}" : "}");
    assertThat(
            atOnce(
                4,
                n ->
                    free.callAsync("mcp__up__big", arguments.apply(n))
                        .thenApply(result -> result.at("/content/0/text").asText().length())))
        .containsOnly(length);
    assertThat(decision(past.join()).path("reason").asText()).contains("64 MiB");
  }

  @Test
  void jsonMayBeTwoHundredDeepAndHaveNoKeyTwice() {
    IntFunction<String> nested =
        depth -> "{\"a\":" + "[".repeat(depth - 3) + "]".repeat(depth - 3) + "}";
    assertThat(free.status(MEASURE, nested.apply(200))).isEqualTo("ran");
    assertThat(error(nested.apply(201))).contains("200");
    assertThat(error("{\"twice\":1,\"twice\":2}")).contains("twice");
    assertThat(error("{\"a\":[" + "[],".repeat(5_000_000) + "0]}")).containsPattern("1,?000,?000");
  }

  @Test
  void aCommandMayHave256KibibytesAndThirtyTwoLevels() {
    IntFunction<String> sized = bytes -> "echo " + "a".repeat(bytes - 5);
    IntFunction<String> nested = levels -> "echo $(".repeat(levels) + "pwd" + ")".repeat(levels);
    assertThat(run(sized.apply(256 << 10))).isEqualTo("not executed");
    assertThat(run(sized.apply((256 << 10) + 1))).contains("256 KiB");
    assertThat(run(nested.apply(32))).isEqualTo("not executed");
    assertThat(run(nested.apply(33))).contains("32");
  }

  @Test
  void aFloodEndsAndDisturbsNoOtherCall() {
    CompletableFuture<JsonNode> flood = free.callAsync("mcp__up__flood", "{\"lines\":20000}");
    assertThat(text(gateway.client("free").call(MEASURE, "{}"))).isEqualTo("0");
    assertThat(text(flood.join())).isEqualTo("flooded");
    assertThat(gateway.log().getBytes(UTF_8).length).isLessThan(20_000);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void sigtermLetsACallInFlightFinishAndThenEndsTheServers() {
    Path began = Scratch.directory().resolve("began");
    Path until = began.resolveSibling("until");
    CompletableFuture<JsonNode> slow =
        free.callAsync(
            "mcp__up__slow", "{\"began\":\"%s\",\"until\":\"%s\"}".formatted(began, until));
    await().until(() -> Files.exists(began));
    // The watchdog's shell is no server, and ends only after the gateway.
    List<ProcessHandle> servers =
        gateway
            .process()
            .descendants()
            .filter(each -> each.info().command().orElse("").endsWith("node"))
            .toList();

    gateway.process().destroy();
    await().until(() -> free.post(call("{}")).status() == 503);
    assertThat(Http.send("GET", gateway.url() + "/health", null).text()).contains("stopping");
    assertThat(servers).isNotEmpty().allMatch(ProcessHandle::isAlive);
    Scratch.write(until, "");

    assertThat(text(slow.join())).isEqualTo("finished");
    await().atMost(Duration.ofSeconds(30)).until(() -> !gateway.process().isAlive());
    assertThat(servers).noneMatch(ProcessHandle::isAlive);
  }

  private String run(String command) {
    return text(free.call("mcp__up__run", "{\"command\":\"" + command + "\"}"));
  }

  private String error(String arguments) {
    return free.post(call(arguments)).json().at("/error/message").asText();
  }

  private static String call(String arguments) {
    return """
        {"jsonrpc":"2.0","id":"raw","method":"tools/call","params":{"name":"%s","arguments":%s}}"""
        .formatted(MEASURE, arguments);
  }

  private static String textOf(String first, int length) {
    return "{\"text\":\"" + first + "x".repeat(length - 1) + "\"}";
  }

  private static <T> List<T> atOnce(int count, IntFunction<CompletableFuture<T>> start) {
    return IntStream.range(0, count).mapToObj(start).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }
}
