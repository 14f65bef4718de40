package dev.toolgate.device;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Ceilings;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestGateway;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One table of calls, through the gateway, {@code check}, the console's box and the device. None is
 * run.
 */
class OneDecisionTest {
  private static final String CASES =
      """
      allow | | look | {"path": "src/a.txt"}
      allow | | run | {"command": "git status && ls"}
      allow | | save | {"path": "notes.txt", "content": "rm -rf /"}
      confirm | confirm.recursive-delete | run | {"command": "rm -r build"}
      approve | git push * | run | {"command": "cd web && git push"}
      approve | commands.unanalysable | run | {"command": "$CMD"}
      deny | protected.environment | look | {"path": "docs/../.env"}
      deny | protected.credentials | run | {"command": "cat ~/.ssh/id_rsa"}
      deny | files | save | {"path": "/srv/docs/a.md"}
      deny | files | look | {"path": "/srv/other/a"}
      deny | files | save | {"path": "../docs/a.md", "cwd": "/srv/app/src"}
      deny | always.wipe | run | {"command": "rm -rf /"}
      deny | touch * | run | {"command": "sh -c 'touch a'"}
      deny | malformed | look | {"path": 7}
      allow | | echo | {"n": 99.5}
      deny | rules: echo when args.n == 100 | echo | {"n": 100.0}
      deny | rules: echo when args.n == 100 | echo | {"n": "5"}
      deny | malformed | echo | {"n": 5, "N": 100}
      deny | deny | look | {"path": "secrets/db.txt"}
      deny | deny | look | {"path": "secrets/db.txt", "cwd": "/srv/app/tmp"}
      deny | deny | run | {"command": "cat secrets/db.txt", "Workdir": "/srv/app/tmp"}
      """;

  private static final CeilingConfig CEILING =
      CeilingConfig.load(
          Ceilings.write(
              """
              workspace = "/srv/app"
              files = { "/srv/app" = "rw", "/srv/docs" = "ro" }
              deny = ["/srv/app/secrets"]
              commands.rules = [{ match = "git push *", action = "approve" }, { match = "touch *", action = "deny" }]
              rules = [{ tool = "echo", when = "args.n == 100", action = "deny" }]
              tools.look = { kind = "read", arguments = { path = "read" } }
              tools.save = { kind = "edit", arguments = { path = "write", content = "text" } }
              tools.run = { kind = "shell", arguments = { command = "command" } }
              """),
          Map.of(),
          List.of("server"));

  @AutoClose static final FakeUpstream UP = new FakeUpstream();

  @AutoClose
  static final TestGateway GATEWAY =
      TestGateway.start(
          """
          toolNames: short
          mcpServers:
            up: %s
          policies:
            table:
              mode: auto
              workspace: /srv/app
              files: {/srv/app: rw, /srv/docs: ro}
              deny: [/srv/app/secrets]
              rules: [{tool: echo, when: "args.n == 100", action: deny}]
              commands: {rules: [{match: "git push *", action: approve}, {match: "touch *", action: deny}]}
            named:
              mode: auto
              approval: {tools: [up__run]}
              tools: {save: {requireConfirmForPaths: [/srv/app/config]}}
            boxed: {mode: auto, shell: sandboxed}
            careful: {mode: default}
            own: {rules: [{tool: echo, when: "user.name == 'dev' && connection == 'own'", action: allow}]}
          """
              .formatted(UP.entry().replaceFirst("\\{", "{\"trustAnnotations\": true, ")));

  record Case(String verdict, String rule, String tool, String arguments) {}

  static List<Case> cases() {
    return CASES
        .lines()
        .map(line -> line.split(" ?\\| ?"))
        .map(row -> new Case(row[0], row[1], row[2], row[3]))
        .toList();
  }

  @BeforeAll
  static void awaitTools() {
    await().until(() -> GATEWAY.client("table").toolNames().contains("up__run"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theGateway(Case call) {
    JsonNode result = GATEWAY.client("table").call("up__" + call.tool(), call.arguments());
    JsonNode decision = decision(result);
    if (call.rule().equals("deny")) {
      assertThat(text(result)).containsIgnoringCase("no such file");
      return;
    }
    assertThat(decision.path("status").asText("ran"))
        .isEqualTo(
            Map.of(
                    "allow",
                    "ran",
                    "confirm",
                    "confirmation_required",
                    "approve",
                    "pending",
                    "deny",
                    "denied")
                .get(call.verdict()));
    JsonNode ruled = decision.has("id") ? GATEWAY.approval(decision.get("id").asText()) : decision;
    assertThat(ruled.path("rule").asText()).isEqualTo(call.rule());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theConsolesBox(Case call) {
    assertThat(box("table", "mcp__up__" + call.tool(), call.arguments()))
        .contains(
            "class=\"note " + call.verdict() + '"',
            "rule <code>" + (call.rule().isEmpty() ? "none" : call.rule()) + "</code>");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theDevice(Case call) {
    ObjectNode params =
        Json.object().put("name", call.tool()).set("arguments", Json.read(call.arguments()));
    Ruling ruling = new DeviceFilter(CEILING, "/srv/app").rule("tools/call", params);
    assertThat(ruling instanceof Ruling.Refuse refusal ? refusal.why() : "passes")
        .startsWith(call.verdict().matches("allow|confirm") ? "passes" : call.rule() + ": ");
  }

  @Test
  void check() {
    String lines =
        cases().stream()
            .map(
                call ->
                    "{\"policy\": \"table\", \"tool\": \"up__%s\", \"arguments\": %s}\n"
                        .formatted(call.tool(), call.arguments()))
            .collect(Collectors.joining());
    lines +=
        """
        {"policy": "careful", "tool": "mcp__up__peek"}
        {"policy": "named", "command": "ls"}
        {"policy": "boxed", "command": "ls"}
        {"policy": "own", "tool": "up__echo", "connection": "own"}
        {"policy": "own", "tool": "up__echo", "connection": "own", "user": "boss"}
        """;
    List<String> expected = new ArrayList<>();
    cases()
        .forEach(
            call ->
                expected.add(
                    call.verdict() + " " + (call.rule().isEmpty() ? "none" : call.rule())));
    expected.addAll(
        List.of(
            "allow none",
            "approve approval.tools",
            "deny shell",
            "allow rules: echo when user.name == 'dev' && connection == 'own'",
            "approve mode.default"));
    assertThat(GATEWAY.client("own").status("up__echo", "{}")).isEqualTo("ran");
    assertThat(box("own&connection=own", "mcp__up__echo", "")).contains("<strong>Runs");
    assertThat(box("own", "mcp__up__echo", "")).contains("Asks a person");

    Peers.Run run =
        Peers.run(
            Peers.toolgate("check", "--config", GATEWAY.file().toString(), "--batch"),
            Map.of(),
            lines);

    assertThat(
            run.out()
                .lines()
                .map(Json::read)
                .map(
                    answer -> answer.path("verdict").asText() + " " + answer.path("rule").asText()))
        .as(run.err())
        .containsExactlyElementsOf(expected);
    assertThat(GATEWAY.client("careful").status("up__peek", "{}")).isEqualTo("ran");
  }

  @Test
  void theBoxTriesACommandOrAPathAsTheRealTools() {
    assertThat(box("named", "command", "ls")).contains("Asks a person, each time", "mcp__up__run");
    assertThat(box("named", "write", "/srv/app/config/a")).contains("requireConfirmForPaths");
    assertThat(box("named", "read", "/srv/app/config/a")).contains("<strong>Runs");
    assertThat(box("boxed", "command", "ls")).contains("Denied", "cannot be confined");
    assertThat(box("careful", "mcp__up__peek", "")).contains("<strong>Runs");
    assertThat(box("careful", "mcp__up__look", "notes.txt")).contains("JSON object");
    assertThat(box("careful", "mcp__up__gone", "")).contains("offers mcp__up__gone");
  }

  private static String box(String policy, String action, String value) {

    return Http.send(
            "POST",
            GATEWAY.url() + "/forms/trial",
            "policy=" + policy + "&action=" + action + "&value=" + URLEncoder.encode(value, UTF_8),
            GATEWAY.signedIn("boss"))
        .text();
  }
}
