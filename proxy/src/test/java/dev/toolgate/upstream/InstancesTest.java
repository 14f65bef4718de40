package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.sandbox.Sandbox;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import dev.toolgate.upstream.supervision.InstanceView;
import dev.toolgate.upstream.supervision.SupervisedUpstreams;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Entries that are templates, through the whole gate. */
class InstancesTest {
  private static final Path SHOP = Scratch.directory();
  private static final Path BLOG = Scratch.directory();

  @AutoClose private static AccountServer accounts;
  @AutoClose private static UpstreamRig rig;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException {
    accounts = new AccountServer();
    StringBuilder users =
        new StringBuilder("users:\n  boss: {role: owner, token: ${TOKEN_boss}}\n");
    StringBuilder connections = new StringBuilder("connections:\n");
    for (String user : List.of("ann", "bob", "odd", "rich")) {
      users.append("  U: {role: member, token: ${TOKEN_U}}\n".replace("U", user));
      connections.append(
          "  of-U: {user: U, policy: full, token: ${TOKEN_of-U}}\n".replace("U", user));
    }
    rig =
        new UpstreamRig(
            users
                + ""
                + connections
                + """
          shop: {user: ann, policy: coding, token: ${TOKEN_shop}}
          blog: {user: ann, policy: coding, workspace: %s, token: ${TOKEN_blog}}
          careful: {user: ann, policy: careful, token: ${TOKEN_careful}}
        policies:
          coding: {mode: acceptEdits, workspace: %s}
          careful: {mode: default, approval: {secondFactor: optional}}
        """
                    .formatted(BLOG, SHOP));
    gateway = rig.gateway;
  }

  @AfterEach
  void removeServers() {
    gateway
        .api("GET", "/servers", null)
        .json()
        .path("items")
        .forEach(
            item ->
                assertThat(
                        gateway
                            .api("DELETE", "/servers/" + item.path("name").asText(), null)
                            .text())
                    .isEmpty());
  }

  /** Each user's account on it is the server's name and theirs. */
  private static JsonNode perUser(String name, String more) {
    return rig.add(
        name,
        json(
            "{'url':'%s','headers':{'Authorization':'%s {{user.name}}'}%s}"
                .formatted(accounts.url(), name, more)));
  }

  private static List<String> users(String server) {
    return gateway.bean(SupervisedUpstreams.class).instances(server).stream()
        .map(InstanceView::user)
        .toList();
  }

  private static void idleOut(String server) {
    gateway.clock().advance(Duration.ofMinutes(2));
    soon().until(() -> rig.item(server).path("status").asText().equals("idle"));
  }

  @Test
  void anInstanceStartsForACallAndStopsWhenIdle() {
    assertThat(perUser("lazy", ",'idleTimeout':'1m'").path("status").asText()).isEqualTo("idle");
    assertThat(accounts.received("lazy", "initialize")).isEmpty();

    TestClient ann = gateway.client("of-ann");
    assertThat(TestClient.text(ann.call("mcp__lazy__who", "{}"))).isEqualTo("lazy ann");
    assertThat(rig.item("lazy").path("status").asText()).isEqualTo("ready");

    idleOut("lazy");
    soon().until(() -> accounts.received("lazy ann", "DELETE").size() == 1);
    assertThat(gateway.client("of-bob").toolNames()).contains("mcp__lazy__who");
    assertThat(users("lazy")).isEmpty();
    assertThat(ann.status("mcp__lazy__who", "{}")).isEqualTo("ran");
  }

  @Test
  void toolsThatWereOnceListedAreListedAndCalledUnderANewEntry() {
    perUser("known", "");
    assertThat(gateway.client("of-ann").toolNames()).contains("mcp__known__who");

    perUser("known", ",'timeout':'1m'");
    assertThat(gateway.client("of-bob").toolNames()).contains("mcp__known__who");
    assertThat(users("known")).isEmpty();
    assertThat(TestClient.text(gateway.client("of-bob").call("mcp__known__who", "{}")))
        .isEqualTo("known bob");
  }

  @Test
  void anInstanceOverTheLimitIsRefusedAndLeavesItsApproval() {
    perUser("few", ",'maxInstances':1,'idleTimeout':'1m'");
    assertThat(gateway.client("of-bob").status("mcp__few__who", "{}")).isEqualTo("ran");
    TestClient ann = gateway.client("careful");
    String id = ann.pending("mcp__few__who", "{}");
    assertThat(gateway.approve(id).status()).isEqualTo(200);

    assertThat(TestClient.text(ann.call("mcp__few__who", "{}")))
        .contains("limit of 1 instances", "maxInstances");
    assertThat(gateway.api("GET", "/audit?type=call_forwarded", null).text()).doesNotContain(id);

    idleOut("few");
    assertThat(TestClient.text(ann.call("mcp__few__who", "{}"))).isEqualTo("few ann");
  }

  @Test
  void clientsSeeOneSetOfToolsAndEveryInstanceIsHeldToItsPins() {
    perUser("pinned", "");
    Map<String, TestClient> clients =
        Stream.of("ann", "odd", "rich")
            .collect(Collectors.toMap(user -> user, user -> gateway.client("of-" + user)));
    assertThat(clients.get("ann").status("mcp__pinned__who", "{}")).isEqualTo("ran");
    assertThat(clients.get("rich").status("mcp__pinned__extra", "{}")).isEqualTo("ran");
    assertThat(TestClient.text(clients.get("ann").call("mcp__pinned__extra", "{}")))
        .contains("does not offer this tool to you");

    assertThat(TestClient.text(clients.get("odd").call("mcp__pinned__who", "{}")))
        .contains("another definition");
    assertThat(accounts.received("pinned odd", "tools/call")).isEmpty();
    gateway.audited("tool_changed", "mcp__pinned__who");
    assertThat(Json.text(clients.get("odd").request("tools/list", "{}")))
        .contains("Says who", "mcp__pinned__extra")
        .doesNotContain("Says more");
    assertThat(clients.get("ann").status("mcp__pinned__who", "{}")).isEqualTo("ran");
    assertThat(rig.item("pinned").path("changes")).hasSize(1);

    gateway.api("POST", "/servers/pinned/accept-tools", "{}");
    assertThat(clients.get("odd").status("mcp__pinned__who", "{}")).isEqualTo("ran");
    assertThat(rig.item("pinned").path("changes")).isEmpty();
    assertThat(clients.get("ann").status("mcp__pinned__who", "{}"))
        .isEqualTo("upstream_unavailable");
  }

  @Test
  void withoutPinsInstancesMayDescribeAToolDifferently() {
    perUser("loose", ",'pinTools':false");
    assertThat(
            Stream.of("ann", "odd")
                .map(user -> gateway.client("of-" + user).status("mcp__loose__who", "{}")))
        .containsOnly("ran");
  }

  @Test
  void promptsAndResourcesAreThoseOfTheCallersOwnInstance() {
    perUser("own", "");
    for (String user : List.of("ann", "bob")) {
      TestClient client = gateway.client("of-" + user);
      assertThat(client.request("resources/list", "{}").findValuesAsText("uri"))
          .containsExactly("notes://" + user);
      assertThat(client.request("prompts/list", "{}").findValuesAsText("name"))
          .containsExactly("mcp__own__of-" + user);
      assertThat(
              client
                  .request("resources/read", "{\"uri\":\"notes://ann\"}")
                  .findValuesAsText("text"))
          .containsExactly(user);
    }
  }

  @Test
  void aSubscriberHearsOnlyItsOwnInstanceAndKeepsItRunning() throws IOException {
    perUser("news", ",'idleTimeout':'1m'");
    Map<String, BufferedReader> streams = new HashMap<>();
    for (String user : List.of("ann", "bob")) {
      TestClient client = gateway.client("of-" + user);
      streams.put(user, client.listen());
      client.request("resources/subscribe", "{\"uri\":\"notes://shared\"}");
      soon()
          .until(
              () ->
                  accounts.listensTo("news " + user)
                      && !accounts.received("news " + user, "resources/subscribe").isEmpty());
    }
    gateway.client("of-rich").call("mcp__news__who", "{}");
    gateway.clock().advance(Duration.ofMinutes(2));
    soon().untilAsserted(() -> assertThat(users("news")).containsExactlyInAnyOrder("ann", "bob"));

    for (String user : List.of("ann", "bob")) {
      accounts.updated("news " + user, "notes://shared");
      assertThat(
              streams
                  .get(user)
                  .lines()
                  .filter(line -> line.contains("resources/updated"))
                  .findFirst()
                  .orElseThrow())
          .contains("for news " + user);
      streams.get(user).close();
    }
  }

  @Test
  void aCallIsJudgedAndRunInItsOwnWorkspace() {
    rig.add("files", Json.readObject(Peers.filesystem(Path.of("{{workspace}}"))));
    Map.of("shop", SHOP, "blog", BLOG)
        .forEach(
            (connection, own) -> {
              TestClient client = gateway.client(connection);
              assertThat(
                      client.status(
                          "mcp__files__write_file",
                          "{\"path\":\"own.txt\",\"content\":\"" + connection + "\"}"))
                  .isEqualTo("ran");
              assertThat(own.resolve("own.txt")).hasContent(connection);
              gateway.audited("call_forwarded", own.resolve("own.txt").toString());
            });
    assertThat(
            TestClient.text(
                gateway.client("of-bob").call("mcp__files__list_allowed_directories", "{}")))
        .contains("needs a workspace");
  }

  @Test
  void anInstanceThatFailsIsReportedAndOneThatDiesIsStartedByTheNextCall() {
    UpstreamFixture broken = UpstreamFixture.stdio(UpstreamFixture.SESSIONS, "broken");
    broken.entry().withObject("env").put("WHO", "{{user.name}}");
    rig.add("broken", broken);
    assertThat(gateway.client("of-ann").status("mcp__broken__echo", "{}"))
        .isEqualTo("upstream_unavailable");
    assertThat(rig.item("broken").path("error").asText()).contains("status 7");

    UpstreamFixture mortal = UpstreamFixture.stdio(UpstreamFixture.SESSIONS, "");
    mortal.entry().withObject("env").put("WHO", "{{user.name}}");
    rig.add("mortal", mortal);
    TestClient ann = gateway.client("of-ann");
    assertThat(ann.status("mcp__mortal__die", "{}")).isEqualTo("outcome_unknown");
    assertThat(ann.status("mcp__mortal__echo", "{}")).isEqualTo("ran");
  }

  @Test
  void aPlainEntryHasAnInstanceForEachSandboxBesideItsOrdinaryOne() {
    rig.add("plain", UpstreamFixture.stdio(UpstreamFixture.SESSIONS, ""));
    for (Path workspace : List.of(SHOP, BLOG, SHOP)) {
      Sandbox sandbox =
          new Sandbox(
              workspace.toString(),
              List.of(Map.of("*/none", FileAccess.RW)),
              List.of(),
              List.of(),
              null,
              "/none",
              List.of(),
              null);
      rig.upstreams().start(Instance.ordinary("plain").in(sandbox)).block();
    }
    assertThat(gateway.bean(SupervisedUpstreams.class).instances("plain"))
        .hasSize(2)
        .allMatch(InstanceView::sandboxed);
    assertThat(rig.item("plain").path("status").asText()).isEqualTo("ready");
    assertThat(gateway.client("of-ann").status("mcp__plain__echo", "{}")).isEqualTo("ran");
  }
}
