package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamFixture.SESSIONS;
import static dev.toolgate.upstream.UpstreamRig.result;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Scratch;
import dev.toolgate.upstream.session.ServerList;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Servers that run as processes: sharing one, its faults, and its end. */
class ProcessesTest {
  private static final ObjectNode ELICIT = json("{'method':'elicitation/create'}");
  private static final int BULK = 8 << 20;
  @AutoClose private static UpstreamRig rig;
  private static UpstreamFixture up;

  @BeforeAll
  static void start() {
    rig = new UpstreamRig("");
    up = UpstreamFixture.stdio(SESSIONS, "many,sloppy");
    up.entry().putArray("relay").add("sampling");
    up.entry().putArray("disabledTools").add("t7");
    rig.add("up", up);
  }

  @Test
  void theChildGetsItsOwnVariablesAndAMinimalEnvironment() {
    assertThat(Json.read(text(rig.call("up", "environment", "{}"))).fieldNames())
        .toIterable()
        .filteredOn(name -> !name.startsWith("TOOLGATE_TREE_"))
        .contains("PATH", "LANG", "JOURNAL")
        .isSubsetOf("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "JOURNAL", "REVISION", "QUIRKS");
  }

  @Test
  void everyPageIsReadAndARepeatedCursorEndsTheList() {
    assertThat(rig.tool("up", "t229")).isNotNull();
    assertThat(rig.tool("up", "t7")).isNull();
    assertThat(rig.add("loop", UpstreamFixture.stdio(SESSIONS, "loop")).received("tools/list"))
        .hasSize(2);
  }

  @Test
  void onlyAListPastTheLimitDrawsAWarning() {
    ListAppender<ILoggingEvent> logged = new ListAppender<>();
    logged.start();
    Logger logger = (Logger) LoggerFactory.getLogger(ServerList.class);
    logger.addAppender(logged);
    for (String quirks : List.of("full", "full,over")) {
      String name = quirks.replace(',', '-');
      rig.add(name, UpstreamFixture.stdio(SESSIONS, quirks));
      assertThat(rig.tool(name, "t9999")).isNotNull();
      rig.gateway.api("DELETE", "/servers/" + name, null);
    }
    logger.detachAppender(logged);
    assertThat(logged.list)
        .extracting(ILoggingEvent::getFormattedMessage)
        .singleElement()
        .asString()
        .contains("full-over", "cut off");
  }

  @Test
  void aSloppyDefinitionIsMendedOrLeftOut() {
    assertThat(rig.tool("up", "schemaless").listed())
        .isEqualTo(json("{'name':'mcp__up__schemaless','inputSchema':{'type':'object'}}"));
    assertThat(rig.tool("up", "listy")).isNull();
    assertThat(rig.tool("up", "nul\0")).isNull();
    assertThat(rig.tool("up", "echo").listed().path("description").asText())
        .isEqualTo("The echo tool");
  }

  @Test
  void aServerThatOnlyClaimsToBeAConfinedDeviceIsNotBelieved() {
    assertThat(rig.tool("up", "echo"))
        .extracting(Tool::device, Tool::confined)
        .containsExactly(false, false);
  }

  @Test
  void onlyWhatRelayListsIsDeclaredAndRelayed() {
    assertThat(up.received("\"initialize\"").get(0)).contains("sampling").doesNotContain("roots");
    assertThat(text(rig.call("up", "ask", "{'method':'sampling/createMessage'}")))
        .contains("answeredBy");
    assertThat(text(rig.call("up", "ask", "{'method':'roots/list'}")))
        .contains("does not relay roots");
    assertThat(text(rig.call("up", "ask", "{'method':'ping'}"))).isEqualTo("{}");
  }

  @Test
  void aQuestionOrLogThatTwoClientsCouldHaveCausedGoesToNeither() {
    FakeClient bystander = new FakeClient("one", "s1");
    FakeClient cause = new FakeClient("one", "s2");
    CompletableFuture<Outcome> running = rig.call("up", "slow", json("{'ms':1000}"), bystander);
    assertThat(text(rig.call("up", "ask", ELICIT, cause).join()))
        .contains("cannot tell which client");
    rig.call("up", "log", json("{'text':'private'}"), cause).join();
    assertThat(text(rig.call("up", "ask", ELICIT, new FakeClient("one", "s1")).join()))
        .contains("answeredBy");
    running.join();
    assertThat(bystander.heard).isEmpty();
    assertThat(cause.heard).isEmpty();
    assertThat(rig.notices).noneMatch(Notice.Log.class::isInstance);
  }

  @Test
  void aQuestionPassesOverACallThatAlreadyWaitsForAnAnswer() {
    rig.add("asking", UpstreamFixture.stdio(SESSIONS, ""));
    FakeClient parked = new FakeClient("one", "s");
    parked.silent = true;
    CompletableFuture<Outcome> earlier =
        rig.call("asking", "ask", ELICIT.deepCopy().put("ms", 500), new FakeClient("one", "s"));
    CompletableFuture<Outcome> later = rig.call("asking", "ask", ELICIT, parked);
    assertThat(text(earlier.join())).contains("answeredBy");
    parked.cancel();
    assertThat(later.join()).isInstanceOf(Outcome.Unknown.class);
    soon().until(() -> rig.fixture("asking").received("The call has ended").size() == 1);
  }

  @Test
  void aCallThatTimedOutIsUnknownAndMayStillBeTheOneAsking() {
    UpstreamFixture slow = UpstreamFixture.stdio(SESSIONS, "");
    slow.entry().put("timeout", "500ms");
    rig.add("slow", slow);
    assertThat(rig.call("slow", "slow", "{'ms':5000}"))
        .isEqualTo(new Outcome.Unknown("the server did not answer within 500ms"));
    assertThat(text(rig.call("slow", "ask", ELICIT, new FakeClient("other")).join()))
        .contains("cannot tell which client");
    assertThat(slow.received("notifications/cancelled")).hasSize(1);
  }

  @Test
  void aResultOverTheLimitFailsThatCallAlone() {
    CompletableFuture<Outcome> neighbour =
        rig.call("up", "slow", json("{'ms':200}"), new FakeClient("agent"));
    assertThat(rig.call("up", "big", "{'text':'x','times':" + ((64 << 20) + 1000) + "}"))
        .isEqualTo(new Outcome.TooLarge("the result is larger than the limit of 64 MiB"));
    assertThat(text(neighbour.join())).isEqualTo("slow");
    assertThat(up.received("\"initialize\"")).hasSize(1);
  }

  @Test
  void aChildThatNeverReadsBlocksNobodyAndWhatWaitedWasNotSent() {
    rig.add("deaf", UpstreamFixture.stdio(SESSIONS, ""));
    rig.call("deaf", "deafen", "{}");
    List<CompletableFuture<Outcome>> calls = bulky("deaf", 3, new FakeClient("agent"));
    assertThat(text(rig.call("up", "echo", "{}"))).isEqualTo("echo");
    rig.gateway.api("DELETE", "/servers/deaf", null);
    assertThat(calls.get(0).join()).isInstanceOf(Outcome.Unknown.class);
    assertThat(calls.stream().skip(1)).allMatch(call -> call.join() instanceof Outcome.NotSent);
  }

  @Test
  void aChildThatPausesGetsAllThatWaitedExceptWhatWasCancelled() {
    Path until = Scratch.directory().resolve("until");
    rig.add("busy", UpstreamFixture.stdio(SESSIONS, ""));
    rig.call("busy", "deafen", Json.object().put("until", until.toString()));
    FakeClient impatient = new FakeClient("agent");
    List<CompletableFuture<Outcome>> cancelled = bulky("busy", 6, impatient);
    impatient.cancel();
    List<CompletableFuture<Outcome>> calls = bulky("busy", 6, new FakeClient("agent"));
    Scratch.write(until, "");
    assertThat(calls).allSatisfy(call -> assertThat(text(call.join())).isEqualTo("echo"));
    assertThat(cancelled.stream().skip(1)).allMatch(call -> call.join() instanceof Outcome.NotSent);
    rig.gateway.api("DELETE", "/servers/busy", null);
  }

  @Test
  void aServerThatDiesIsRestartedWithItsSubscriptionsAndLeavesNoOrphan() {
    UpstreamFixture mortal = rig.add("mortal", UpstreamFixture.stdio(SESSIONS, ""));
    result(rig.request("mortal", "resources/subscribe", "{'uri':'memo://one'}", "agent"));
    List<ProcessHandle> tree = tree(rig, "mortal");
    assertThat(rig.call("mortal", "die", "{}"))
        .isEqualTo(new Outcome.Unknown("the server exited with status 3"));
    soon().until(() -> rig.call("mortal", "echo", "{}") instanceof Outcome.Answered);
    assertThat(mortal.received("\"die\"")).hasSize(1);
    assertThat(mortal.received("resources/subscribe")).hasSize(2);
    assertThat(tree).noneMatch(ProcessesTest::running);
  }

  @Test
  void removalEndsTheWholeTreeEvenIfItIgnoresTheSignal() {
    rig.add("parent", UpstreamFixture.stdio(SESSIONS, ""));
    List<ProcessHandle> tree = tree(rig, "parent");
    assertThat(rig.gateway.api("DELETE", "/servers/parent", null).status()).isEqualTo(204);
    assertThat(rig.tool("parent", "echo")).isNull();
    soon().until(() -> tree.stream().noneMatch(ProcessesTest::running));
  }

  @Test
  void shutdownEndsTheWholeTreeBeforeItReturns() {
    List<ProcessHandle> tree;
    try (UpstreamRig own = new UpstreamRig("")) {
      own.add("parent", UpstreamFixture.stdio(SESSIONS, ""));
      tree = tree(own, "parent");
    }
    assertThat(tree).hasSize(2).noneMatch(ProcessesTest::running);
  }

  @Test
  void aServerThatCannotStartShowsItsCommandAndItsLastOutputWithoutSecrets() {
    assertThat(rig.add("missing", json("{'command':'no-such-program'}")).path("error").asText())
        .isEqualTo("no-such-program: it is not on the PATH");
    UpstreamFixture broken = UpstreamFixture.stdio(SESSIONS, "broken");
    broken.entry().withObjectProperty("env").put("API_KEY", "correct-horse-battery");
    rig.add("broken", broken);
    assertThat(rig.item("broken").path("error").asText())
        .startsWith("node: the server exited with status 7\ncannot log in with ")
        .doesNotContain("horse", "31m");
    assertThat(rig.gateway.api("GET", "/servers", null).text()).doesNotContain("horse");
    assertThat(rig.gateway.api("GET", "/servers/broken", null, "dev").text())
        .contains("status 7")
        .doesNotContain("cannot log in");
    rig.gateway.api("DELETE", "/servers/broken", null);
  }

  private static List<CompletableFuture<Outcome>> bulky(String server, int count, FakeClient from) {
    ObjectNode arguments = Json.object().put("padding", "x".repeat(BULK));
    return IntStream.range(0, count)
        .mapToObj(n -> rig.call(server, "echo", arguments, from))
        .toList();
  }

  private static List<ProcessHandle> tree(UpstreamRig of, String server) {
    return Stream.of(text(of.call(server, "spawn", "{}")).split(" ", -1))
        .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
        .toList();
  }

  // A zombie counts as alive, but has no command.
  static boolean running(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
