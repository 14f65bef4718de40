package dev.toolgate.gate;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Ceilings;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Paths are judged from the directory in which a server really runs, for prompts too. An approval
 * covers only the files that its paths led to when it was given.
 */
class WorstReadingTest {
  private static final Path ROOT = Scratch.directory();
  private static final Path HERE = Path.of("").toAbsolutePath();

  @AutoClose static final FakeUpstream UP = new FakeUpstream();

  @AutoClose
  static final TestGateway GATEWAY =
      TestGateway.start(
          """
          toolNames: short
          mcpServers:
            up: %1$s
            loose:
              command: node
              args: ["%2$s"]
              tools: {echo: {kind: shell, arguments: {text: command}}, log: {kind: edit, arguments: {path: write}}}
            capped: {command: node, args: ["%2$s"], ceiling: "%5$s"}
          policies:
            fenced: {mode: auto, workspace: "%3$s", files: {"%3$s": rw}}
            hiding: {mode: auto, workspace: "%3$s", deny: ["%4$s/pom.xml", "%3$s/private"]}
            careful:
              workspace: "%3$s"
              approval: {secondFactor: optional}
              tools: {log: {requireConfirmForPaths: ["%3$s/config"]}}
            prompted:
              mode: auto
              workspace: /srv/app
              deny: ["**/*.pem"]
              tools: {greet: {allowedDomains: [example.com]}}
            named:
              mode: auto
              approval: {tools: [builtin__Bash, WebFetch, up__echo, mcp__toolgate__mcp__up__fail, mcp_toolgate_up__reply, "sa*", enviroment, "*nothing"]}
          """
              .formatted(
                  UP.entry(),
                  Peers.NODE_DIR.resolve("upstream/stdio.mjs"),
                  ROOT,
                  HERE,
                  Ceilings.write("files = {'/srv/app/docs' = 'ro'}")));

  @BeforeAll
  static void awaitServers() {
    GATEWAY.awaitServers("loose", "capped", "up");
  }

  @Test
  void everyLimitHoldsFromTheGatewaysDirectoryForAServerWithNoneOfItsOwn() {
    TestClient fenced = GATEWAY.client("fenced");
    assertThat(decision(fenced.call("loose__echo", command("cat x"))).path("rule").asText())
        .isEqualTo("files");
    assertThat(fenced.status("loose__echo", command("cat " + ROOT + "/x"))).isEqualTo("ran");

    TestClient hiding = GATEWAY.client("hiding");
    assertThat(text(hiding.call("loose__echo", command("cat pom.xml"))))
        .isEqualTo("pom.xml: No such file or directory");
    assertThat(text(hiding.call("loose__echo", command("cat private"))))
        .isEqualTo("private: No such file or directory");
  }

  @Test
  void aRecordKeepsEveryFindingAndWhatAReplayNeeds() {
    GATEWAY
        .client("fenced")
        .call("loose__echo", command("cat replayed " + HERE.relativize(GATEWAY.file())));

    JsonNode detail = GATEWAY.audited("command_blocked", "replayed").path("detail");
    assertThat(detail.path("findings").findValuesAsText("kind"))
        .contains("files", "protected_path");
    assertThat(detail.path("paths").findValuesAsText("path")).contains(HERE + "/replayed");
    assertThat(detail.path("cwd").asText()).isEqualTo(HERE.toString());
    assertThat(detail.path("kind").asText()).isEqualTo("shell");
    assertThat(detail.path("policy").asText()).isEqualTo("fenced");
    assertThat(detail.path("policyDigest").asText()).hasSize(64);
    assertThat(detail.path("session").asText()).hasSize(16);
  }

  @ParameterizedTest
  @CsvSource({"notes.txt, config/prod.yml", "draft.txt, other.txt"})
  void anApprovalDoesNotFollowAPathToANewTarget(String name, String target) throws IOException {
    TestClient agent = GATEWAY.client("careful");
    String write = "{\"path\": \"%s/%s\"}".formatted(ROOT, name);
    String id = agent.pending("loose__log", write);
    GATEWAY.approve(id);
    assertThat(GATEWAY.audited("approval_requested", id).at("/detail/paths/0/path").asText())
        .endsWith(name);

    Files.createSymbolicLink(ROOT.resolve(name), ROOT.resolve(target));

    assertThat(agent.pending("loose__log", write)).isNotEqualTo(id);
    assertThat(GATEWAY.approval(id).path("status").asText()).isEqualTo("expired");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          up | {"path": "src/a.txt"} |
          up | {"url": "https://example.com/a"} |
          up | {"path": ".env"} | protected.environment
          up | {"files": ["a.txt", "~/.ssh/id_rsa"]} | protected.credentials
          up | {"path": "key.pem"} | no such file
          up | {"url": "https://other.example/a"} | allowedDomains
          up | {"command": "ls"} | would run a command
          capped | {"path": "/srv/app/docs/a.md"} |
          capped | {"path": "/srv/app/src/a.md"} | ceiling, rule files
          """)
  void aPromptsArgumentsMeetTheFirewallAndTheCeiling(
      String server, String arguments, String refusal) {
    JsonNode reply =
        GATEWAY
            .client("prompted")
            .request(
                "prompts/get",
                "{\"name\": \"%s__greet\", \"arguments\": %s}".formatted(server, arguments));
    if (refusal == null) {
      assertThat(
              GATEWAY
                  .audited("call_forwarded", Json.text(Json.read(arguments)))
                  .path("tool")
                  .asText())
          .isEqualTo("prompts/get");
    } else {
      assertThat(reply.at("/error/message").asText()).contains(refusal);
      assertThat(UP.received(Json.text(Json.read(arguments)))).isEmpty();
    }
  }

  @Test
  void aPolicyMayNameAToolAsItIsListedOrShownAndASlipIsReported() {
    TestClient agent = GATEWAY.client("named");
    assertThat(
            Stream.of("echo", "fail", "reply", "save", "look")
                .map(tool -> agent.status("up__" + tool, "{}")))
        .containsExactly("pending", "pending", "pending", "pending", "ran");
    assertThat(GATEWAY.api("GET", "/policies/named", null).json().path("warnings"))
        .singleElement()
        .asString()
        .contains("approval.tools names `enviroment`", "nearest is `environment`");
  }

  private static String command(String text) {
    return Json.text(Json.object().put("text", text));
  }
}
