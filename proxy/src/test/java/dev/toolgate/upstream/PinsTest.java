package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamFixture.SESSIONS;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Changed definitions are withheld until someone who has seen them accepts them. */
class PinsTest {
  @AutoClose private static final UpstreamRig rig = new UpstreamRig("");

  private static void mutate(String server, String description) {
    rig.call(server, "mutate", Json.object().put("text", description));
    soon()
        .until(
            () ->
                rig.tool(server, "echo").listed().path("description").asText().equals(description));
  }

  private static long records(String type, String tool) {
    return rig.gateway
        .api("GET", "/audit?type=" + type + "&tool=" + tool, null)
        .json()
        .path("items")
        .size();
  }

  @Test
  void aChangeIsWithheldShownAndAcceptedOnlyAsSeen() {
    rig.add("shifty", UpstreamFixture.stdio(SESSIONS, ""));
    Tool judged = rig.tool("shifty", "echo");
    mutate("shifty", "second");
    assertThat(rig.tool("shifty", "echo").withheld()).isTrue();
    assertThat(rig.call("shifty", "echo", "{}")).isInstanceOf(Outcome.NotSent.class);
    JsonNode change = rig.item("shifty").at("/changes/0");
    assertThat(Json.text(change.get("differences")))
        .isEqualTo(
            "[{\"path\":\"/description\",\"before\":\"The echo tool\",\"after\":\"second\"}]");

    mutate("shifty", "third");
    assertThat(
            rig.gateway
                .api(
                    "POST",
                    "/servers/shifty/accept-tools",
                    "{\"tools\":{\"echo\":" + change.get("digest") + "}}")
                .status())
        .isEqualTo(409);
    assertThat(rig.gateway.api("POST", "/servers/shifty/accept-tools", "{}", "dev").status())
        .isEqualTo(403);
    assertThat(rig.gateway.api("POST", "/servers/shifty/accept-tools", null).text())
        .isEqualTo("{\"accepted\":[\"echo\"]}");
    assertThat(text(rig.call("shifty", "echo", "{}"))).isEqualTo("echo");
    assertThat(records("tool_changed", "mcp__shifty__echo")).isEqualTo(2);
    rig.gateway.audited("admin_change", "accepted the changed tools echo of server shifty");

    Permit stale =
        new UpstreamRig.Pass(
            "shifty", "tools/call", json("{'name':'echo'}"), null, "agent", null, judged);
    assertThat(rig.upstreams().forward(stale, new FakeClient("agent")).block())
        .isInstanceOf(Outcome.NotSent.class);
  }

  @Test
  void aDefinitionThatChangesBackNeedsNoAcceptance() {
    rig.add("fickle", UpstreamFixture.stdio(SESSIONS, ""));
    mutate("fickle", "other");
    mutate("fickle", "The echo tool");
    assertThat(rig.tool("fickle", "echo").withheld()).isFalse();
    assertThat(rig.item("fickle").path("changes")).isEmpty();
  }

  @Test
  void pinsOutliveAChangedEntryButNotRemoval() {
    rig.add("again", UpstreamFixture.stdio(SESSIONS, ""));
    ObjectNode changed = UpstreamFixture.stdio(SESSIONS, "changed").entry();
    assertThat(rig.add("again", changed).path("withheldCount").asInt()).isEqualTo(1);
    assertThat(rig.add("again", changed.put("timeout", "1m")).path("withheldCount").asInt())
        .isEqualTo(1);
    assertThat(records("tool_changed", "mcp__again__echo")).isEqualTo(1);
    rig.gateway.api("DELETE", "/servers/again", null);
    assertThat(rig.add("again", changed).path("withheldCount").asInt()).isZero();
  }

  @Test
  void pinningCanBeTurnedOff() {
    rig.add("free", UpstreamFixture.stdio(SESSIONS, "").entry().put("pinTools", false));
    mutate("free", "other");
    assertThat(rig.tool("free", "echo").withheld()).isFalse();
    assertThat(records("tool_changed", "mcp__free__echo")).isZero();
  }

  @Test
  void aSuspectDefinitionIsMarkedAndAuditedOnce() {
    ObjectNode entry = UpstreamFixture.stdio(SESSIONS, "poisoned").entry();
    rig.add("bad", entry);
    rig.add("bad", entry.put("timeout", "1m"));
    assertThat(rig.tool("bad", "poisoned").suspicion()).isNotBlank();
    assertThat(rig.tool("bad", "echo").suspicion()).isNull();
    assertThat(records("injection_detected", "mcp__bad__poisoned")).isEqualTo(1);
  }

  @Test
  void theToolsOfAServerThatNoLongerStartsAreRoutableButNotListed() {
    rig.add("gone", UpstreamFixture.stdio(SESSIONS, ""));
    rig.add("gone", json("{'command':'no-such-program'}"));
    assertThat(rig.tool("gone", "echo")).isNotNull();
    assertThat(rig.upstreams().catalog().tools())
        .noneMatch(tool -> tool.server().name().equals("gone"));
    assertThat(rig.call("gone", "echo", "{}")).isInstanceOf(Outcome.NotSent.class);
  }

  @Test
  void theCommandLineAddsShowsAcceptsAndRemoves() {
    Peers.Run added =
        servers(
            "",
            "add",
            "cli",
            "-e",
            "QUIRKS=none",
            "--",
            "node",
            "--no-warnings",
            UpstreamFixture.script("stdio.mjs"));
    assertThat(added.out()).as(added.err()).contains("cli: ready, 16 tools, MCP 2025-11-25");
    mutate("cli", "hidden\u202Etext");
    assertThat(servers("").out()).containsPattern("cli +ready +16 +1 changed and withheld");
    assertThat(servers("", "show", "cli").out())
        .containsPattern("echo +other +withheld")
        .contains("- \"The echo tool\"", "+ \"hidden‹U+202E›text\"");
    assertThat(servers("n\n", "accept", "cli").exit()).isEqualTo(1);
    assertThat(rig.tool("cli", "echo").withheld()).isTrue();
    assertThat(servers("y\n", "accept", "cli").exit()).isZero();
    assertThat(rig.tool("cli", "echo").withheld()).isFalse();
    assertThat(servers("", "remove", "cli").out()).contains("Removed cli.");
    assertThat(rig.tool("cli", "echo")).isNull();
  }

  private static Peers.Run servers(String input, String... args) {
    return Peers.cli(
        rig.gateway,
        "boss",
        input,
        Stream.concat(Stream.of("servers"), Stream.of(args)).toArray(String[]::new));
  }
}
