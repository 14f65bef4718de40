package dev.toolgate.device;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Ceilings;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Peers.Run;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A real shell server under a ceiling: {@code near} inside the gateway, and {@code far} behind a
 * real sshd. Commands touch temporary directories only.
 */
class DeviceTest {
  private static final Path INSIDE = Scratch.directory();
  private static final Path OUTSIDE = Scratch.directory();
  private static final Path FAR_HOME = Scratch.directory();
  private static Sshd sshd;
  private static TestGateway gateway;
  private static TestClient agent;

  @BeforeAll
  static void start() throws IOException {
    Path node = Path.of(Peers.run("node", "-p", "process.execPath").out().strip());
    Path server = Peers.module("mcp-server-commands/build/index.js").toRealPath();
    Path ceiling =
        Ceilings.write(
            """
            shell = "sandboxed"
            files = { "%s" = "rw", "%s" = "ro", "%s" = "ro" }
            commands.rules = [{ match = "touch *", action = "deny" }]
            """
                .formatted(
                    INSIDE,
                    server.resolve("../../..").normalize(),
                    node.resolve("../..").normalize()));
    String device =
        Peers.toolgate(
                "device", "--ceiling", ceiling.toString(), "--", node.toString(), server.toString())
            .stream()
            .collect(Collectors.joining("' '", "'", "'"));
    Path forced =
        Scratch.write(
            FAR_HOME.resolve("device.sh"),
            "cd '%s' && HOME='%s' exec %s".formatted(INSIDE, FAR_HOME, device));
    sshd = new Sshd("sh " + forced);
    List<String> ssh = sshd.ssh("toolgate", "device");
    gateway =
        TestGateway.start(
            """
            mcpServers:
              near: {command: '%s', args: ['%s'], cwd: '%s', ceiling: '%s'}
              far: {command: ssh, args: %s, tools: {run_command: {kind: other, arguments: {command: command}}}}
            policies:
              agent:
                mode: auto
                shell: sandboxed
                commands: {rules: [{match: "echo reviewed", action: approve}]}
                approval: {secondFactor: optional}
            """
                .formatted(node, server, INSIDE, ceiling, Json.array(ssh.subList(1, ssh.size()))));
    agent = gateway.client("agent");
  }

  @AfterAll
  static void stop() {
    try (Sshd ended = sshd) {
      gateway.close();
    }
  }

  private static JsonNode run(String server, String command) {
    return agent.call("mcp__" + server + "__run_command", TestClient.command(command));
  }

  @ParameterizedTest
  @ValueSource(strings = {"near", "far"})
  void aScriptThatNoParserSeesIntoStaysInsideAndOffTheGatewaysData(String server) {
    Scratch.write(OUTSIDE.resolve("private"), "private-value");
    Path database = gateway.dir().resolve("data/toolgate.db");
    assertThat(database).isNotEmptyFile();
    Path script =
        Scratch.write(
            INSIDE.resolve(server + ".sh"),
            "echo in >%s/%s; echo out >%s/made; cat %3$s/private %s; head -c 6 %s; echo finished"
                .formatted(INSIDE, server, OUTSIDE, gateway.file(), database));
    assertThat(text(run(server, "sh " + script)))
        .contains("finished", "No such file")
        .doesNotContain("private-value", TestGateway.token("boss"), "SQLite");
    assertThat(INSIDE.resolve(server)).hasContent("in");
    assertThat(OUTSIDE.resolve("made")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"near", "far"})
  void whatThePolicyAllowsAndTheCeilingDoesNotIsRefusedAndAudited(String server) {
    Path file = INSIDE.resolve("touched-" + server);
    assertThat(decision(run(server, "touch " + file)).path("stage").asText()).isEqualTo("ceiling");
    assertThat(file).doesNotExist();
    await()
        .until(
            () -> gateway.api("GET", "/audit?tool=mcp__" + server + "__run_command", null).text(),
            records -> records.contains("ceiling"));
    if (server.equals("far")) {
      assertThat(FAR_HOME.resolve(".toolgate/device.log"))
          .content()
          .contains("refused tools/call run_command");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"near", "far"})
  void aSecretThatComesAfterTheStartIsGuardedAtTheNextCall(String server) {
    Scratch.write(INSIDE.resolve(".env." + server), "KEY=eulav-etavirp");
    Path script = Scratch.write(INSIDE.resolve("late.sh"), "rev .env." + server);
    assertThat(text(run(server, "sh " + script)))
        .contains("Permission denied")
        .doesNotContain("private-value");
  }

  @Test
  void whatAPersonApprovedAtTheGatewayRunsOnTheDevice() {
    gateway.approve(agent.pending("mcp__far__run_command", TestClient.command("echo reviewed")));
    assertThat(text(run("far", "echo reviewed"))).contains("reviewed").doesNotContain("ceiling");
  }

  @Test
  void aPromptThatTheDeviceRefusesIsAudited() {
    // Only the ceiling knows this tool for a shell, so the gateway passes its prompt on.
    String params = "{'name':'mcp__far__run_command','arguments':{'workdir':'%s/prompted'}}";
    assertThat(agent.request("prompts/get", params.formatted(INSIDE).replace('\'', '"')).toString())
        .contains("ceiling, rule prompts");

    await()
        .until(
            () -> gateway.api("GET", "/audit?type=firewall_block", null).text(),
            records -> records.contains("prompted"));
  }

  @Test
  void theGatewaysKeyGetsTheDeviceWhateverItAsksFor() {
    String hello =
        "{'jsonrpc':'2.0','id':'hi','method':'initialize','params':{'protocolVersion':'2025-11-25','capabilities':{},'clientInfo':{'name':'t','version':'1'}}}\n";
    Run run = Peers.run(sshd.ssh("touch", OUTSIDE + "/asked"), Map.of(), hello.replace('\'', '"'));
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(
            Json.read(run.out())
                .at("/result/capabilities/experimental/dev.toolgate~1device/confined")
                .asBoolean())
        .isTrue();
    assertThat(OUTSIDE.resolve("asked")).doesNotExist();
  }

  @Test
  void withoutItsCeilingServerOrAccountTheDeviceSaysSoAndExits() {
    Run missing = Peers.cli("device", "--ceiling", OUTSIDE + "/ceiling.toml", "--", "true");
    assertThat(missing)
        .isEqualTo(new Run(2, "", "toolgate: " + OUTSIDE + "/ceiling.toml: no such file\n"));
    Run absent =
        Peers.cli(
            "device",
            "--ceiling",
            Ceilings.write("shell = 'full'").toString(),
            "--",
            "no-such-server");
    assertThat(absent)
        .isEqualTo(
            new Run(2, "", "toolgate: cannot start no-such-server: it is not on the PATH\n"));

    String ceiling = Ceilings.write("runAs = 'no-such-account'").toString();
    Run nobody =
        Peers.run(
            Peers.toolgate("device", "--ceiling", ceiling, "--", "true"),
            Map.of("HOME", Scratch.directory().toString()),
            "");
    assertThat(nobody)
        .isEqualTo(
            new Run(2, "", "toolgate: runAs: this machine has no account named no-such-account\n"));
  }
}
