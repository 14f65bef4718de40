package dev.toolgate.approval;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.testing.TestClient.command;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.Office;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Remembering a command by its first words, and one second factor for several requests. */
class FewerPromptsTest {
  private static final String RUN = "mcp__up__run";

  private static TestClient agent(String policy) {
    return GATEWAY.storedClient(Office.name("fewer"), policy.replace('\'', '"'));
  }

  private static TestClient careful(String mode) {
    return agent(
        """
        {'mode': '%s', 'workspace': '/srv/app', 'approval': {'secondFactor': 'optional'},
         'commands': {'presets': ['read-only-commands'], 'rules': [{'match': 'npm test --prod *', 'action': 'approve'}]}}"""
            .formatted(mode));
  }

  private static Http.Response answer(String id, String scope, String prefix) {
    return GATEWAY.approve(
        id, Json.text(Json.object().put("remember", scope).put("commandPrefix", prefix)));
  }

  private static int remember(String id, String scope, String prefix) {
    return answer(id, scope, prefix).status();
  }

  private static Stream<String> statuses(TestClient agent, String... commands) {
    return Stream.of(commands).map(each -> agent.status(RUN, command(each)));
  }

  @Test
  void prefixesMatchAsAllowRulesDoUntilTheyAreRevoked() {
    TestClient agent = careful("default");
    assertThat(
            remember(agent.pending(RUN, command("cd web && npm test -- a")), "always", "npm test"))
        .isEqualTo(200);
    assertThat(remember(agent.pending(RUN, command("make lint")), "session", "make lint"))
        .isEqualTo(200);
    assertThat(
            statuses(
                agent,
                "npm test",
                "npm test -- cart 2>&1 | tail -20",
                "timeout 60 npm test",
                "make lint && npm test"))
        .containsOnly("ran");
    assertThat(
            statuses(
                agent,
                "npm test; npm publish",
                "npm testing",
                "LD_PRELOAD=x.so npm test",
                "sudo npm test",
                "npm test $(npm publish)",
                "npm test --prod",
                "npm test > .git/hooks/pre-push"))
        .containsOnly("pending");
    assertThat(statuses(agent, "npm test < .env")).containsOnly("denied");
    assertThat(statuses(careful("default"), "npm test")).containsOnly("pending");
    JsonNode listed =
        Office.ok("GET", "/allowances", null, "dev")
            .path("items")
            .valueStream()
            .filter(item -> item.path("commandPrefix").asText().equals("npm test"))
            .findFirst()
            .orElseThrow();
    assertThat(listed.path("covers").asText()).isEqualTo("npm test *");
    Office.ok("DELETE", "/allowances/" + listed.path("id").asText(), null, "dev");
    assertThat(statuses(agent, "npm test")).containsOnly("pending");
  }

  @Test
  void underManualOnlyWhatWasRememberedRuns() {
    TestClient agent = careful("manual");
    remember(agent.pending(RUN, command("cargo test")), "always", "cargo test");
    assertThat(statuses(agent, "cargo test -q", "ls", "cargo test; ls"))
        .containsExactly("ran", "pending", "pending");
  }

  @Test
  void aPrefixThatIsTooWideOrNotTheCallsIsRefusedAndTheRequestStands() {
    TestClient agent = careful("default");
    String id = agent.pending(RUN, command("python a.py --password hunter2hunter2"));
    assertThat(
            Stream.of(
                    "python",
                    "python *",
                    "npm test",
                    "python a",
                    "",
                    "python a.py --password hunter2hunter2")
                .map(prefix -> remember(id, "always", prefix)))
        .containsOnly(422);
    assertThat(
            Stream.of("python", "python *", "npm test")
                .map(prefix -> answer(id, "always", prefix).json().path("detail").asText()))
        .as("the console shows these as they are")
        .allSatisfy(words -> assertThat(words).contains("command").doesNotContain("commandPrefix"));
    assertThat(remember(id, "once", "python a.py")).isEqualTo(422);
    assertThat(remember(agent.pending(RUN, command("npm test --prod")), "always", "npm test"))
        .isEqualTo(422);
    assertThat(remember(agent.pending("mcp__up__echo", "{}"), "always", "npm test")).isEqualTo(422);
    assertThat(remember(id, "always", "python a.py")).isEqualTo(200);
  }

  private static int allow(ConsoleSessions.Opened session, String id, String code) {
    return Http.send(
            "POST",
            GATEWAY.url() + "/api/v1/approvals/" + id + "/approve",
            Json.text(Json.object().put("code", code)),
            TestGateway.headers(session))
        .status();
  }

  @Test
  void oneCodeServesItsOwnSessionsSoftAsksForAWhile() {
    String admin = Office.userWithCodes("admin");
    ConsoleSessions sessions = Office.bean(ConsoleSessions.class);
    ConsoleSessions.Opened session = sessions.open(admin);
    TestClient agent =
        agent("{'approval': {'recheckAfter': '5m', 'timeout': '1h', 'tools': ['save']}}");
    List<String> soft =
        Stream.of("a", "b", "c").map(name -> agent.pending(RUN, command("make " + name))).toList();
    assertThat(allow(session, soft.get(0), null)).isEqualTo(403);
    assertThat(allow(session, soft.get(0), "wrong")).isEqualTo(403);
    assertThat(allow(session, soft.get(0), null)).isEqualTo(403);
    assertThat(allow(session, soft.get(0), Office.nextCode(Office.TOTP))).isEqualTo(200);
    GATEWAY.clock().advance(Duration.ofMinutes(4));
    assertThat(allow(session, agent.pending("mcp__up__save", "{}"), null))
        .as("a hard ask")
        .isEqualTo(403);
    assertThat(
            allow(
                session,
                agent("{'approval': {'recheckAfter': 0}}").pending(RUN, command("make")),
                null))
        .as("another policy")
        .isEqualTo(403);
    assertThat(allow(sessions.open(admin), soft.get(1), null)).as("another session").isEqualTo(403);
    assertThat(
            GATEWAY
                .send(
                    "POST",
                    "/api/v1/approvals/" + soft.get(1) + "/approve",
                    null,
                    admin,
                    "Cookie",
                    TestGateway.cookie(session))
                .status())
        .as("a token")
        .isEqualTo(403);
    assertThat(allow(session, soft.get(1), null)).isEqualTo(200);
    assertThat(
            GATEWAY.audited("permission_granted", soft.get(1)).at("/detail/secondFactor").asText())
        .isEqualTo("recent");
    GATEWAY.clock().advance(Duration.ofMinutes(1));
    assertThat(allow(session, soft.get(2), null)).as("using it does not prolong it").isEqualTo(403);
  }
}
