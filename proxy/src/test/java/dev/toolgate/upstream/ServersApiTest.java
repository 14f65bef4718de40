package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamFixture.SESSIONS;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.json.Json;
import dev.toolgate.protocol.ListKind;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Who may see and change servers, and how the running ones follow the configuration. */
class ServersApiTest {
  private static final String FILE =
      """
      toolNames: %s
      roles: {operator: [servers.manage]}
      users:
        boss: {role: owner, token: ${TOKEN_boss}}
        dev: {role: member, token: ${TOKEN_dev}}
        ops: {role: operator, token: ${TOKEN_ops}}
        visitor: {role: guest, token: ${TOKEN_visitor}}
      groups: {keepers: {members: [boss], servers: [vault]}}
      mcpServers:
        steady: %s
        edited: %s
        vault: {command: node, env: {API_KEY: correct-horse-battery}, disabled: true}
      """;
  private static final UpstreamFixture STEADY = UpstreamFixture.stdio(SESSIONS, "");
  private static final UpstreamFixture EDITED = UpstreamFixture.stdio(SESSIONS, "");
  private static UpstreamRig rig;

  @BeforeAll
  static void start() {
    rig =
        new UpstreamRig(
            FILE.formatted("full", Json.text(STEADY.entry()), Json.text(EDITED.entry())));
    rig.upstreams().started().block();
  }

  @AfterAll
  static void stopAndLeaveNoProcess() {
    ProcessHandle server =
        ProcessHandle.of(Long.parseLong(text(rig.call("steady", "spawn", "{}")).split(" ", -1)[1]))
            .orElseThrow();
    rig.close();
    assertThat(ProcessesTest.running(server)).isFalse();
  }

  private static int status(String method, String name, String body, String user) {
    return rig.gateway
        .api(method, "/servers/" + name, body == null ? null : body.replace('\'', '"'), user)
        .status();
  }

  private static List<String> names(String user) {
    return rig.gateway
        .api("GET", "/servers", null, user)
        .json()
        .path("items")
        .valueStream()
        .map(item -> item.path("name").asText())
        .toList();
  }

  @Test
  void peopleSeeTheServersTheyReachAndManagersAll() {
    assertThat(names("ops")).containsExactly("steady", "edited", "vault");
    assertThat(names("dev")).containsExactly("steady", "edited");
    assertThat(names("visitor")).isEmpty();
    assertThat(status("GET", "vault", null, "dev")).isEqualTo(404);
    assertThat(rig.gateway.api("GET", "/servers/steady", null, "dev").json().get("entry").isNull())
        .isTrue();
    assertThat(Json.text(rig.item("vault")))
        .contains("API_KEY", "\"status\":\"disabled\"")
        .doesNotContain("horse");
  }

  @Test
  void onlyAdminsTouchAServerWithACommand() {
    String command = "{'command':'node','disabled':true}";
    String url = "{'url':'http://127.0.0.1:" + rig.gateway.port() + "/none','disabled':true}";
    assertThat(status("PUT", "new", url, "dev")).isEqualTo(403);
    assertThat(status("PUT", "new", command, "ops")).isEqualTo(403);
    assertThat(status("PUT", "new", url, "ops")).isEqualTo(200);
    assertThat(status("DELETE", "new", null, "dev")).isEqualTo(403);
    assertThat(status("PUT", "new", command, "boss")).isEqualTo(200);
    assertThat(status("PUT", "new", url, "ops")).isEqualTo(403);
    assertThat(status("DELETE", "new", null, "ops")).isEqualTo(403);
    assertThat(status("DELETE", "new", null, "boss")).isEqualTo(204);
    assertThat(status("DELETE", "new", null, "boss")).isEqualTo(404);
    Stream.of("registered", "changed", "removed")
        .forEach(verb -> rig.gateway.audited("admin_change", verb + " server new"));
  }

  @Test
  void anEntryOfTheFileOrAnInvalidOneIsRefused() {
    assertThat(status("PUT", "steady", "{'command':'node'}", "boss")).isEqualTo(409);
    assertThat(status("DELETE", "steady", null, "boss")).isEqualTo(409);
    assertThat(
            Stream.of("{}", "[]", "{", "{'command':'node','comand':1}")
                .map(body -> status("PUT", "odd", body, "boss")))
        .containsOnly(422);
    assertThat(status("POST", "steady/accept-tools", "{'tools':['echo']}", "boss")).isEqualTo(422);
    assertThat(status("POST", "steady/sign-in", null, "boss")).isEqualTo(422);
  }

  @Test
  void anEditRestartsOnlyTheChangedServer() {
    rig.gateway.write(
        FILE.formatted(
            "short", Json.text(STEADY.entry()), Json.text(EDITED.entry().put("timeout", "1m"))));
    soon()
        .until(() -> EDITED.received("\"initialize\"").size() == 2 && rig.gateway.ready("edited"));
    assertThat(STEADY.received("\"initialize\"")).hasSize(1);
    assertThat(rig.tool("steady", "echo").listedName()).isEqualTo("steady__echo");
    assertThat(rig.notices).contains(new Notice.ListChanged("steady", ListKind.TOOLS));
  }
}
