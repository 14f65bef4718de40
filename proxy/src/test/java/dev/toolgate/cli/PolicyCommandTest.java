package dev.toolgate.cli;

import static dev.toolgate.testing.TestClient.command;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.json.Json;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers.Run;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code toolgate policy} in this process, on what a real gateway has recorded. */
@Isolated
class PolicyCommandTest {
  private static final String ECHO = "mcp__up__echo";
  private static final String RUN = "mcp__up__run";
  private static final String SAVE = "mcp__up__save";
  private static final String ASKS = "workspace: /srv/app, approval: {secondFactor: optional}";

  @AutoClose static final FakeUpstream UP = new FakeUpstream();

  private static final String CONFIG =
      """
      mcpServers:
        up: %s
      groups:
        finance: {members: [dev]}
      policies:
        open: {mode: auto}
        spending: {mode: auto}
        moving: {mode: auto}
        drafting: {mode: auto}
        expanding: {mode: auto}
        careful: {%2$s}
        tuned: # Tuned by a test.
          {%2$s, commands: {presets: [read-only-commands]}}
        guarded: {%2$s, commands: {presets: [no-destructive]}}
      """
          .formatted(UP.entry(), ASKS);

  @AutoClose static final TestGateway GATEWAY = TestGateway.start(CONFIG);

  @TempDir Path directory;

  private static Run policy(Object... options) {
    return InProcess.run(
        "", Stream.concat(Stream.of("policy"), Stream.of(options).map(String::valueOf)).toList());
  }

  private Path file(String name, String text) {
    Scratch.write(directory.resolve(name), text);
    return directory.resolve(name);
  }

  private Run test(String cases) {
    return policy(
        "test",
        "--config",
        file(
            "ci.yaml",
            """
        dataDir: data
        database: ${UNSET_DATABASE}
        sso: {issuer: "${UNSET_ISSUER}", clientId: "${UNSET_F}", clientSecret: "${UNSET_G}"}
        mcpServers:
          shop: {url: "${UNSET_URL}", headers: {Authorization: "Bearer ${UNSET_KEY}"}}
        users:
          ann: {token: "${UNSET_A}", totpSecret: "${UNSET_B}"}
          bob: {tokenHash: "${UNSET_C}"}
        groups: {finance: {members: [ann]}}
        hooks: {chat: {type: slack, botToken: "${UNSET_D}"}}
        connections: {bot: {user: ann, token: "${UNSET_E}", channel: chat}}
        policies:
          p: {rules: [{tool: refund, when: "'finance' in user.groups && args.amount <= 100", action: allow}]}
        """),
        file("cases.jsonl", cases.replace('\'', '"')));
  }

  @Test
  void testNeedsNoSecretAndNamesEachWrongCase() {
    String right =
        "\uFEFF# Refunds\r\n{'tool': 'refund', 'arguments': {'amount': 5}, 'user': 'ann', 'expect': 'allow'}\r\n\r\n{'read': '/a/.env', 'expect': ['approve', 'deny']}\r\n";
    assertThat(test(right)).isEqualTo(new Run(0, "2 passed, 0 failed.\n", ""));
    Run wrong =
        test(
            right
                + "{'tool': 'refund', 'arguments': {'amount': 5}, 'user': 'bob', 'expect': 'allow'}\n{'command': 'cat .env', 'expect': 'allow'}");
    assertThat(wrong.exit()).isEqualTo(1);
    assertThat(wrong.out())
        .contains(
            "cases.jsonl:5: expected allow, got approve",
            "cases.jsonl:6: expected allow, got deny",
            "cat .env",
            "2 passed, 2 failed.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{'command': 'ls'}",
        "{'command': 'ls', 'expect': 'alow'}",
        "{",
        "{'policy': 'q', 'command': 'ls', 'expect': 'allow'}"
      })
  void aCaseThatCannotBeReadDoesNotPass(String cases) {
    assertThat(test(cases).exit()).isEqualTo(2);
  }

  @Test
  void aVariableThatBearsOnVerdictsMustBeSet() {
    Run run =
        policy(
            "test",
            "--config",
            file(
                "a.yaml",
                "policies: {p: {deny: ['${UNSET_DIR}']}}\nusers: {a: {token: '${UNSET}'}}"),
            file("none", ""));
    assertThat(run.err()).contains("UNSET_DIR is not set");
  }

  /** Replays one policy's calls under another entry for it. */
  private Run replay(String name, String entry) {
    String yaml =
        TestGateway.complete(
            CONFIG.replaceFirst("  " + name + ": .*", "  " + name + ": " + entry), GATEWAY.port());
    return policy(
        "replay",
        "--policy",
        name,
        "--since",
        "1h",
        "--config",
        file(
            "candidate.yaml",
            yaml.replace("dataDir: data", "dataDir: " + GATEWAY.dir().resolve("data"))));
  }

  @Test
  void replayJudgesACommandThatExpandsLikeAnyOther() {
    Stream.of("mytool a", "mytool {a..z}{a..z}", "ls {a..z}{a..z}")
        .forEach(text -> GATEWAY.client("expanding").call(RUN, command(text)));

    assertThat(
            replay(
                    "expanding",
                    "{mode: auto, commands: {rules: [{match: 'mytool *', action: deny}]}}")
                .out())
        .contains("2 of 3 calls");
  }

  @Test
  void replayGroupsWhatChangesAndCountsWhatItCannotJudge() {
    TestClient agent = GATEWAY.client("open");
    Stream.of(7, 700, 800).forEach(amount -> agent.call(ECHO, "{\"amount\": " + amount + "}"));
    agent.call(RUN, command("mysql --password=hunter2hunter2 shop"));
    agent.call(RUN, command("cat /srv/app/.env"));
    agent.call(SAVE, "{\"path\": \"/etc/shadow\", \"content\": \"" + "x".repeat(9000) + "\"}");
    GATEWAY
        .bean(Audit.class)
        .record(
            new Event(Event.Type.CALL_FORWARDED, "open", ECHO, Json.object(), Json.object()),
            Runnable::run)
        .block();
    assertThat(replay("open", "{mode: auto}").out()).startsWith("0 of 4 calls");
    Run run =
        replay(
            "open",
            "{mode: auto, unprotect: [/srv/app/.env], rules: [{tool: echo, when: \"args.amount > 100 && 'finance' in user.groups && now > timestamp('2020-01-01T00:00:00Z')\", action: deny}]}");
    assertThat(run.out())
        .startsWith("2 x mcp__up__echo: allow -> deny")
        .contains("{\"amount\":700}", "1 x mcp__up__run: deny -> allow")
        .doesNotContain("{\"amount\":7}", "hunter2")
        .endsWith(
            "3 of 4 calls would be decided otherwise. 3 could not be judged: 1 with masked arguments, 1 with cut arguments, 1 in older records.\n");
    assertThat(run.err()).contains("#] 100%");
    assertThat(UP.calls("700")).hasSize(1);
  }

  @Test
  void replayProtectsTheGatewaysFileAndNotTheCandidate() {
    TestClient agent = GATEWAY.client("drafting");
    assertThat(agent.status(RUN, command("cat " + GATEWAY.file()))).isEqualTo("denied");
    assertThat(agent.status(RUN, command("cat " + file("candidate.yaml", "")))).isEqualTo("ran");
    assertThat(replay("drafting", "{mode: auto}").out()).startsWith("0 of 1 call ");
  }

  @Test
  void replayKeepsEachConnectionsHistory() {
    TestClient agent = GATEWAY.client("spending");
    Stream.of(60, 50, 40).forEach(sum -> agent.call(ECHO, "{\"sum\": " + sum + "}"));
    agent.call("mcp__up__peek", "{}");
    assertThat(
            replay(
                    "spending",
                    "{mode: auto, rules: [{tool: echo, budget: {sum: args.sum, max: 100, per: 1h}, action: deny}, {tool: peek, after: {tool: echo, within: 1h}, action: approve}]}")
                .out())
        .contains(
            "1 x mcp__up__echo: allow -> deny",
            "{\"sum\":50}",
            "mcp__up__peek: allow -> approve (hard)",
            "2 of 4 calls");
  }

  private static void approve(TestClient agent, String tool, String... calls) {
    for (String arguments : calls) {
      GATEWAY.approve(agent.pending(tool, arguments));
      assertThat(agent.status(tool, arguments)).isEqualTo("ran");
    }
  }

  private static void approveCommands(TestClient agent, String... commands) {
    approve(agent, RUN, Stream.of(commands).map(TestClient::command).toArray(String[]::new));
  }

  @Test
  void anApprovedCallIsReplayedOnceEvenIfItsRequestWasCut() {
    approve(
        GATEWAY.client("careful"),
        SAVE,
        "{\"path\": \"/srv/app/a\"}",
        "{\"content\": \"" + "x".repeat(9000) + "\", \"path\": \"/srv/app/b\"}");
    assertThat(replay("careful", "{allowances: [{tool: save}]}").out())
        .startsWith("2 x mcp__up__save: approve -> allow")
        .contains("/srv/app/b")
        .endsWith("2 of 2 calls would be decided otherwise. 0 could not be judged.\n");
  }

  private static List<JsonNode> suggested(String policy) {
    return GATEWAY
        .api("GET", "/suggestions", null)
        .json()
        .path("items")
        .valueStream()
        .filter(item -> item.path("policy").asText().equals(policy))
        .toList();
  }

  private static Http.Response add(JsonNode suggestion, String user) {
    return GATEWAY.api(
        "POST", "/suggestions/" + suggestion.path("id").asText() + "/add", null, user);
  }

  @Test
  void onlyNarrowRulesForWhatWasNeverDeniedOrHardAreSuggestedAndAddedToTheFile() {
    TestClient agent = GATEWAY.client("tuned");
    approveCommands(
        agent, "npm test", "npm test -- a 2>&1 | tail -3", "cd web && npm test", "npm test");
    for (int i = 0; i < 3; i++) {
      approveCommands(
          agent,
          "./lint.sh --all",
          "python x.py",
          "npx jest",
          "sudo make install",
          "rm -rf dist",
          "git push origin b" + i,
          "cargo build -j" + i,
          "touch f" + i,
          "npm run job" + i);
      approve(
          agent,
          ECHO,
          "{\"repo\": \"shop\", \"amount\": " + 10 * i + ", \"note\": \"n" + i + "\"}");
      approve(agent, "mcp__up__peek", "{\"steps\": [{\"code\": \"print(" + i + ")\"}]}");
      approve(
          agent, SAVE, "{\"path\": \"/srv/app/docs/" + i + "\"}", "{\"path\": \"/srv/" + i + "\"}");
    }
    GATEWAY.deny(agent.pending(RUN, command("git -C web push origin main")));
    agent.pending(RUN, command("cargo build > .git/hooks/pre-push"));
    List<JsonNode> all = suggested("tuned");
    assertThat(all)
        .map(item -> item.path("saved") + " " + item.path("rule").toString().replace("\"", ""))
        .containsExactlyInAnyOrder(
            "4 {match:npm test *,action:allow}",
            "3 {match:./lint.sh --all,action:allow}",
            "3 {tool:mcp__up__save,pathPrefix:/srv/app/docs}",
            "3 {tool:mcp__up__echo,when:args.repo == \\shop\\ && args.amount >= 0 && args.amount <= 20,action:allow}");
    assertThat(policy("suggest", "--config", GATEWAY.file()).out())
        .contains("would have saved 4 questions", "- match: npm test *");
    assertThat(add(all.get(0), "dev").status()).isEqualTo(403);
    assertThat(all).allSatisfy(each -> assertThat(add(each, "boss").text()).isEmpty());
    assertThat(agent.status(RUN, command("npm test -- b"))).isEqualTo("ran");
    assertThat(agent.status(SAVE, "{\"path\": \"/srv/app/docs/new\"}")).isEqualTo("ran");
    assertThat(agent.status(ECHO, "{\"repo\": \"shop\", \"amount\": 21}")).isEqualTo("pending");
    assertThat(suggested("tuned")).isEmpty();
    assertThat(add(all.get(0), "boss").status()).isEqualTo(404);
    assertThat(GATEWAY.file()).content().contains("# Tuned by a test.", "npm test *");
    GATEWAY.audited("admin_change", "npm test *");
  }

  @Test
  void noStarLetsACommandPastAPreset() {
    approveCommands(
        GATEWAY.client("guarded"),
        "git push origin a",
        "git push origin b",
        "git push origin a",
        "git push origin a");
    assertThat(suggested("guarded"))
        .singleElement()
        .satisfies(
            item -> assertThat(item.at("/rule/match").asText()).isEqualTo("git push origin a"));
  }

  @Test
  void replayStartsABuiltInCallWhereItsClientWas() {
    String payload =
        """
        {"hook_event_name": "BeforeTool", "cwd": "/srv/app", "tool_name": "run_shell_command",
         "tool_input": {"command": "cat notes", "dir_path": "web"}}""";
    GATEWAY.send("POST", "/client/gemini", payload, "moving");
    assertThat(replay("moving", "{mode: auto, deny: [/srv/app/web/web]}").out())
        .startsWith("0 of 1 call ");
    assertThat(replay("moving", "{mode: auto, deny: [/srv/app/web/notes]}").out())
        .contains("allow -> deny");
  }
}
