package dev.toolgate.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.ServeProcess;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The starter's sandbox around a real shell server, under an account that is not root. */
class SandboxedGatewayTest {
  private static final String RUN = "mcp__shell__run_command";
  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static Path base;
  private static ServeProcess serve;
  private static String url;
  private static TestClient agent;
  private static ServerSocketChannel listed;

  @BeforeAll
  static void start() throws IOException {
    listed =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    Relay.serve(listed, client -> Relay.write(client, "answered " + Relay.head(client).strip()));
    // Not under Scratch, which only its owner can enter.
    base = Files.createTempDirectory("toolgate-account");

    String node = Peers.run("node", "-p", "process.execPath").out().strip();
    Files.createDirectories(base.resolve("home/app"));
    Scratch.write(base.resolve("home/notes"), "eulav-etavirp");
    Scratch.write(base.resolve("home/app/.env"), "KEY=eulav-etavirp");
    int port = Http.freePort();
    url = "http://127.0.0.1:" + port;
    Scratch.write(
        base.resolve("home/toolgate.yaml"),
        TestGateway.complete(
            """
        mcpServers:
          shell: {command: '%s', args: ['%s'], cwd: app, env: {OPENSSL_CONF: /dev/null}}
        policies:
          open: {mode: acceptEdits, workspace: app, shell: sandboxed, sandbox: {autoAllow: true, domains: ['localhost:%d'], escape: approve}, approval: {secondFactor: optional}}
          closed: {workspace: app, shell: sandboxed}
          broken: {mode: auto, workspace: app, shell: sandboxed, files: {'app/*': rw}}
        """
                .formatted(
                    base + "/node/bin/node",
                    base + "/node_modules/mcp-server-commands/build/index.js",
                    listed.socket().getLocalPort()),
            port));
    // Another account may not be able to read the checkout or the libraries, so it gets copies.
    String prepare =
        """
    set -e; cd "$0"; mkdir lib; IFS=:; for each in $CLASSES; do if [ -d "$each" ]; then cp -r "$each/." lib/; elif [ -f "$each" ]; then set -- "$@" "$each"; fi; done
    cp -f --backup=numbered "$@" lib/
        mkdir -p node/bin node/lib; cp -L "$NODE" node/bin/; ldd "$NODE" | grep -o "${NODE%/*/*}/[^ ]*" | xargs -r cp -Lt node/lib
        cp -rlL "$MODULES" node_modules 2>/dev/null || { rm -rf node_modules; cp -rL "$MODULES" node_modules; }
    chmod -R a+rX . ; [ "$(id -u)" != 0 ] || chown -R nobody home
    """;
    Map<String, String> sources =
        Map.of(
            "CLASSES",
            System.getProperty("java.class.path"),
            "NODE",
            node,
            "MODULES",
            Peers.NODE_DIR + "/node_modules");
    assertThat(Peers.run(List.of("sh", "-c", prepare, base.toString()), sources, "").err())
        .isEmpty();
    List<String> command =
        new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "-m", "--") : List.of());
    command.addAll(Peers.toolgate("serve", "--config", base + "/home/toolgate.yaml"));
    command.set(command.indexOf("-cp") + 1, base + "/lib:" + base + "/lib/*");
    serve = ServeProcess.start(command, base, Map.of("HOME", base + "/home"));
    agent = new TestClient(url, TestGateway.token("open"));
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(() -> assertThat(agent.toolNames()).as(serve.err()).contains(RUN));
  }

  @AfterAll
  static void stop() throws IOException {
    listed.close();
    serve.close();
    Scratch.delete(base);
  }

  private static String script(String source) {
    Scratch.write(base.resolve("home/app/job.sh"), source).toFile().setReadable(true, false);
    return TestClient.text(agent.call(RUN, "{\"command\": \"bash job.sh\"}"));
  }

  @Test
  void aScriptRunsUnaskedAsAnOrdinaryAccountAndReachesNoSecret() {
    assertThat(script("[ $(id -u) != 0 ] && echo a >made && cat made")).isEqualTo("a\n");
    assertThat(script("rev .env ~/notes ~/toolgate.yaml; echo >.mcp.json; echo >~/outside"))
        .doesNotContain("private-value", "sresu")
        .contains("Read-only file system", "unsandboxed: true");
    assertThat(List.of(base.resolve("home/app/.mcp.json"), base.resolve("home/outside")))
        .noneMatch(Files::exists);
    assertThat(serve.err()).doesNotContain("unconfined");
  }

  @Test
  void aSecretThatComesLaterIsGuardedEvenIfAScriptHasShutItsDirectory() {
    script("mkdir shut");
    Scratch.write(base.resolve("home/app/shut/.env"), "KEY=eulav-etavirp")
        .toFile()
        .setReadable(true, false);
    assertThat(script("rev shut/.env; chmod 0 shut; echo >.env.new"))
        .doesNotContain("private-value");
    assertThat(script("chmod 700 shut; rev shut/.env; echo finished"))
        .contains("finished")
        .doesNotContain("private-value");
  }

  @Test
  void onlyAListedPortAnswersAndTheResultNamesWhatWasRefused() {
    String ask = "exec 3<>/dev/tcp/127.0.0.1/%s && printf '%s\\r\\n\\r\\n' >&3 && head -1 <&3";
    assertThat(script(ask.formatted(listed.socket().getLocalPort(), "hello")))
        .startsWith("answered hello");
    String gateway = url.substring("http://".length());
    assertThat(script(ask.formatted(gateway.split(":")[1], "GET /health HTTP/1.0")))
        .contains("Connection refused");
    assertThat(script(ask.formatted("${HTTPS_PROXY##*:}", "CONNECT " + gateway + " HTTP/1.1")))
        .contains("403", "refused a connection to " + gateway);
  }

  @Test
  void leavingTakesAPersonEachTimeAndOnlyWhereThePolicyOffersIt() {
    Scratch.write(base.resolve("home/app/leave.sh"), "rev ~/notes")
        .toFile()
        .setReadable(true, false);
    String arguments = "{\"command\": \"sh leave.sh\", \"unsandboxed\": true}";
    assertThat(agent.request("tools/list", "{}").findValue("unsandboxed")).isNotNull();
    String id = agent.pending(RUN, arguments);
    assertThat(
            Http.send(
                    "POST",
                    url + "/api/v1/approvals/" + id + "/approve",
                    "{}",
                    "Authorization",
                    "Bearer " + TestGateway.token("boss"))
                .text())
        .contains("leaves the sandbox");
    assertThat(TestClient.text(agent.call(RUN, arguments))).contains("private-value");
    agent.pending(RUN, arguments);

    TestClient closed = new TestClient(url, TestGateway.token("closed"));
    assertThat(closed.request("tools/list", "{}").findValue("unsandboxed")).isNull();
    assertThat(closed.status(RUN, arguments)).isEqualTo("denied");
    assertThat(closed.status(RUN, "{\"command\": \"sh leave.sh\"}")).isEqualTo("pending");
  }

  @Test
  void hardAsksAndConfirmStayAndWhatCannotBeConfinedIsRefused() {
    assertThat(agent.status(RUN, "{\"command\": \"git reset --hard\"}"))
        .isEqualTo("confirmation_required");
    assertThat(agent.status(RUN, "{\"command\": \"$PROGRAM a\"}")).isEqualTo("pending");
    assertThat(TestClient.text(agent.call(RUN, "{\"command\": \"echo a >.vscode/tasks.json\"}")))
        .contains("sandbox.runs-later", "unsandboxed: true");
    assertThat(agent.status(RUN, "{\"command\": \"cat .env\"}")).isEqualTo("denied");
    assertThat(
            TestClient.text(
                new TestClient(url, TestGateway.token("broken"))
                    .call(RUN, "{\"command\": \"true\"}")))
        .contains("denied", "cannot be confined", "plain directory");
  }
}
