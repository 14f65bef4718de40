package dev.toolgate.gate;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestGateway;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real file and shell servers in a project with made-up secrets, under default masking. */
class SecretsInResultsTest {
  private static final String CANARY = "k7Qz2x";
  private static final String CONFIG = "{\"port\": 3000, \"apiKey\": \"" + CANARY + "55e1b7\"}\n";
  private static final Path ROOT = Scratch.directory();

  @AutoClose
  static final TestGateway GATEWAY =
      TestGateway.start(
          """
          mcpServers:
            files: %1$s
            shell: {command: node, args: ["%2$s"], cwd: "%3$s", env: {SIGNER: "%4$s90", MODE: production}}
            far: {command: node, args: ["%2$s"], cwd: "%3$s", remote: true}
          policies:
            plain: {mode: auto, deny: [vault]}
            keeping: {mode: auto, results: {secrets: keep}}
            asking: {mode: manual}
          """
              .formatted(
                  Peers.filesystem(ROOT),
                  Peers.module("mcp-server-commands/build/index.js"),
                  ROOT,
                  CANARY));

  @BeforeAll
  static void awaitServers() {
    write(".env", "MODE=development\nSIGNER=" + CANARY + "41Lm07\n");
    write("vault/word", CANARY + "88\n");
    GATEWAY.awaitServers("files", "shell", "far");
  }

  private static Path write(String file, String content) {
    return Scratch.write(ROOT.resolve(file), content);
  }

  private static JsonNode call(String connection, String tool, ObjectNode arguments) {
    return GATEWAY.client(connection).call("mcp__" + tool, Json.text(arguments));
  }

  private static JsonNode run(String connection, String server, String command) {
    return call(connection, server + "__run_command", Json.object().put("command", command));
  }

  /** A script, since the firewall would stop a command that named the files. */
  private static String script(String connection, String text) {
    write("run.sh", text);
    return text(run(connection, "shell", "sh run.sh"));
  }

  private static JsonNode writeFile(String file, String content) {
    return call(
        "plain",
        "files__write_file",
        Json.object().put("path", ROOT + "/" + file).put("content", content));
  }

  @Test
  void valuesOfFilesAndOfTheServerAreMaskedWithNoNameBesideThem() {
    String print = "cut -d= -f2 .env vault/word; echo $SIGNER $MODE";
    assertThat(script("plain", print))
        .contains("development\n[redacted]\n[redacted]\n[secret] production");
    assertThat(script("keeping", print)).contains(CANARY + "41Lm07", CANARY + "90");
  }

  @Test
  void aFileThatTheCallMakesOrRemovesCounts() {
    write("gone/.env", "A=" + CANARY + "01\n");
    assertThat(
            script(
                "plain",
                "mkdir -p x/y; echo B=%s02 > x/y/.env; cut -d= -f2 x/y/.env gone/.env; rm gone/.env"
                    .formatted(CANARY)))
        .contains("[redacted]\n[redacted]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--color=always", "--no-prefix", "--graph", "--word-diff"})
  void historyIsMaskedThoughTheFileIsGone(String option) {
    assertThat(
            script(
                "plain",
                """
                rm -rf old; mkdir old; cd old; git init -q
                printf 'MODE=staging\\nOLD=%s77\\n' > .env; git add .
                git -c user.name=a -c user.email=a@example.com commit -qm First; rm .env
                git --no-pager log -p %s"""
                    .formatted(CANARY, option)))
        .contains("MODE=staging", "OLD=[redacted]")
        .doesNotContain(CANARY);
  }

  @Test
  void aMaskIsNotWrittenOverASecret() {
    Path file = write("a.json", CONFIG);
    String seen =
        text(call("plain", "files__read_text_file", Json.object().put("path", file.toString())));
    JsonNode refused = writeFile("a.json", seen.replace("3000", "4000"));
    assertThat(decision(refused).path("rule").asText()).isEqualTo("results.secrets");
    assertThat(text(refused)).contains("Edit around it");
    GATEWAY.audited("firewall_block", "a.json");

    ObjectNode edit = Json.object().put("path", file.toString());
    ObjectNode change = edit.putArray("edits").addObject().put("oldText", "3000");
    change.put("newText", "\"[redacted]\"");
    assertThat(decision(call("plain", "files__edit_file", edit)).path("status").asText())
        .isEqualTo("denied");

    assertThat(text(writeFile("copy.json", seen))).contains("Edit around it");
    assertThat(file.resolveSibling("copy.json")).doesNotExist();
    assertThat(file).hasContent(CONFIG);

    change.put("newText", "4000");
    call("plain", "files__edit_file", edit);
    assertThat(file).hasContent(CONFIG.replace("3000", "4000"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cat > b.json <<EOF\n{\"apiKey\": \"[redacted]\"}\nEOF",
        "echo '{\"key\": \"[secret]\"}' | tee b.json",
        "sed -i 's/k7[^\"]*/\\[redacted\\]/' b.json",
        "node -e 'fs.writeFileSync(\"b.json\", `{\"apiKey\": \"[redacted]\"}`)'"
      })
  void norByACommand(String command) {
    Path file = write("b.json", CONFIG);
    run("plain", "shell", "cat b.json");
    assertThat(text(run("plain", "shell", command))).contains("Edit around it");
    assertThat(file).hasContent(CONFIG);
  }

  @Test
  void onAnotherMachineAMaskThatWasShownIsRefused() {
    Path file = write("c.txt", "FAR_TOKEN=" + CANARY + "33\n");
    assertThat(text(run("plain", "far", "cat c.txt"))).contains("FAR_TOKEN=[redacted]");
    assertThat(text(run("plain", "far", "echo FAR_TOKEN=[redacted] > c.txt")))
        .contains("Edit around it");
    assertThat(file).content().contains(CANARY);
    assertThat(decision(run("plain", "far", "echo 'It shows [redacted].' > d.txt"))).isEmpty();
  }

  @Test
  void aFileMayMentionAMask() {
    String docs = "A secret shows as `\"someKey\": \"[redacted]\"`.\n";
    writeFile("docs.md", docs);
    writeFile("docs.md", docs + "Or as [secret].\n");
    assertThat(ROOT.resolve("docs.md")).content().endsWith("[secret].\n");

    Path mixed = write("mixed.txt", "TOKEN=" + CANARY + "44\nIt shows [redacted].\n");
    assertThat(decision(run("plain", "shell", "echo 'Yes, it shows [redacted].' >> mixed.txt")))
        .isEmpty();
    assertThat(mixed).content().contains(CANARY, "Yes");
  }

  @Test
  void aHiddenFileStaysHiddenFromAnEditWithAMask() {
    assertThat(text(writeFile("vault/word", "[redacted]"))).startsWith("ENOENT");
  }

  @Test
  void aPasswordShowsInNoRequestOrRecord() {
    JsonNode held =
        run("asking", "shell", "mysql -p'qzA qzB/qzC.d' shop; zip -rP qzword held.zip a");
    String item = GATEWAY.api("GET", "/approvals/" + decision(held).path("id").asText(), "").text();
    assertThat(item).contains("held.zip").doesNotContain("qz");
    assertThat(GATEWAY.audited("approval_requested", "held.zip").toString()).doesNotContain("qz");

    JsonNode denied = run("asking", "shell", "tool --password /etc/qzword stopped");
    assertThat(denied.toString()).contains("protected").doesNotContain("qz");
    assertThat(GATEWAY.audited("command_blocked", "stopped").toString()).doesNotContain("qz");
  }
}
