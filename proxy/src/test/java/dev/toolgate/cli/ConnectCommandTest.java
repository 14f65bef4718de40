package dev.toolgate.cli;

import static dev.toolgate.access.Office.GATEWAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Office;
import dev.toolgate.config.client.ConnectedClient;
import dev.toolgate.config.client.UserHome;
import dev.toolgate.config.read.Document;
import dev.toolgate.json.Json;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.serve.Gateway;
import dev.toolgate.serve.StarterConfig;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestGateway;
import io.github.bucket4j.TimeMeter;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** {@code connect} and {@code doctor}, with a scratch home, against a real gateway. */
class ConnectCommandTest {
  private final Path home = Scratch.directory();
  private final Path project = Scratch.directory();
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "HOME",
              home.toString(),
              "PATH",
              System.getenv("PATH"),
              "TOOLGATE_URL",
              GATEWAY.url()));
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  @Test
  void theUserAgreesInTheConsoleAndUndoRevokes() {
    CompletableFuture<Integer> connecting = CompletableFuture.supplyAsync(() -> connect("claude"));
    URI link = link();
    String code = text().replaceAll("(?s).*code (\\S+),.*", "$1");
    assertThat(console("GET", link, "", "dev").text())
        .contains(code, "shared")
        .doesNotContain("\"full\"");
    assertThat(console("POST", link, "answer=allow&policy=full", "dev").status()).isEqualTo(403);
    assertThat(home).isEmptyDirectory();
    assertThat(console("POST", link, "answer=allow&policy=shared", "dev").status()).isEqualTo(200);
    assertThat(connecting.join()).isZero();
    assertThat(console("POST", link, "answer=allow&policy=shared", "keeper").status())
        .isEqualTo(409);

    String token = token();
    assertThat(Office.connection(token))
        .extracting(Connection::user, each -> each.policy().name())
        .containsExactly("dev", "shared");
    assertThat(text()).doesNotContain(token, "FIX");
    assertThat(connect("claude")).isZero();
    assertThat(token()).isEqualTo(token);

    assertThat(doctor()).as(text()).isZero();
    assertThat(text()).contains("Sandbox: A trial script stayed inside it.");
    assertThat(text()).contains("Server up", "entry and hooks").doesNotContain("vault", token);
    assertThat(connect("claude", "--undo")).isZero();
    assertThat(Office.connection(token)).isNull();
  }

  @Test
  void aProjectsWorkspaceTakesAnAdmin() {
    CompletableFuture<Integer> connecting =
        CompletableFuture.supplyAsync(() -> connect("gemini", "--project"));
    URI link = link();
    assertThat(console("GET", link, "", "dev").text())
        .contains("Only an admin", project.toString());
    assertThat(console("POST", link, "answer=allow&policy=shared", "dev").status()).isEqualTo(403);
    assertThat(console("POST", link, "answer=allow&policy=shared&user=dev", "admin").status())
        .isEqualTo(200);
    assertThat(connecting.join()).isZero();
    Connection connection = Office.connection(token());
    assertThat(List.of(connection.user(), connection.policy().policy().spec().workspace()))
        .containsExactly("dev", project.toString());
    assertThat(text()).contains("In other directories").doesNotContain("FIX");

    Office.ok("DELETE", "/connections/" + connection.name(), null, "dev");
    assertThat(doctor()).isOne();
    assertThat(text()).contains("no longer knows its token", "toolgate connect gemini --project");
  }

  @Test
  void aDenialEndsTheCommandAndChangesNothing() {
    CompletableFuture<Integer> connecting = CompletableFuture.supplyAsync(() -> connect("cursor"));
    console("POST", link(), "answer=deny", "dev");
    assertThat(connecting.join()).isOne();
    assertThat(text()).contains("denied");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aGivenTokenIsCheckedUsedAndNeverRevoked() {
    environment.put("TOOLGATE_TOKEN", TestGateway.token("boss"));
    assertThat(connect("opencode")).isOne();
    assertThat(home).isEmptyDirectory();

    String token =
        Office.ok("PUT", "/connections/" + Office.name("given"), "{}", "boss")
            .path("token")
            .asText();
    environment.put("TOOLGATE_TOKEN", token);
    assertThat(connect("opencode", "--print")).isZero();
    assertThat(home).isEmptyDirectory();
    assertThat(connect("opencode", "--project")).isZero();
    assertThat(text())
        .contains("Unguarded: its built-in shell", "Have an admin set it to this project")
        .doesNotContain(token);
    assertThat(connect("opencode", "--undo")).isZero();
    assertThat(Office.connection(token)).isNotNull();
  }

  @Test
  void withoutAGatewayTheFixIsNamed() {
    environment.put("TOOLGATE_URL", "http://127.0.0.1:" + Http.freePort());
    assertThat(connect("codex")).isOne();
    assertThat(text()).contains("toolgate serve");
    environment.put("TOOLGATE_TOKEN", TestGateway.token("laptop"));
    assertThat(connect("codex")).isZero();
    environment.keySet().removeIf(name -> name.startsWith("TOOLGATE"));
    assertThat(doctor()).isOne();
    assertThat(text())
        .contains("nothing listens there", "toolgate serve", "does not trust", "/hooks");
  }

  @ParameterizedTest
  @CsvSource({
    "emacs,expected one of claude",
    "cursor --managed,no hook",
    "claude-desktop --project,no projects",
    "claude --undo --print,only one"
  })
  void aWrongCallSaysWhy(String arguments, String message) {
    assertThat(connect(arguments.split(" "))).isEqualTo(2);
    assertThat(text()).contains(message);
  }

  /** The payloads are the real programs', recorded after {@code connect --project}. */
  @ParameterizedTest
  @CsvSource({"claude,settings.json", "codex,hooks.json", "gemini,settings.json"})
  void theInstalledHooksBringRealPayloadsToTheGate(String client, String file) {
    Scratch.write(project.resolve(".env"), "DB_PASSWORD=a1recorded0secret0value9\n");
    String name = Office.name("project");
    Office.ok(
        "PUT",
        "/policies/" + name,
        "{'mode': 'acceptEdits', 'commands': {'presets': ['read-only-commands']}}",
        "boss");
    String entry = "{'policy': '%s', 'workspace': '%s'}".formatted(name, project);
    environment.put(
        "TOOLGATE_TOKEN",
        Office.ok("PUT", "/connections/" + name, entry, "boss").path("token").asText());
    assertThat(connect(client, "--project")).isZero();
    JsonNode hooks =
        Json.read(Document.text(home.resolve("." + client).resolve(file))).path("hooks");

    assertThat(DataFile.lines(getClass(), "/hooks/connected.jsonl"))
        .map(line -> Json.read(line.replace("@project", project.toString())))
        .filteredOn(each -> each.path("client").asText().equals(client))
        .isNotEmpty()
        .allSatisfy(
            each -> {
              JsonNode payload = each.path("payload");
              String command =
                  hooks
                      .path(payload.path("hook_event_name").asText())
                      .at("/0/hooks/0/command")
                      .asText();
              Peers.Run run =
                  Peers.run(
                      List.of("sh", "-c", "cd \"$0\" && " + command, project.toString()),
                      Map.of("CLAUDE_PROJECT_DIR", "", "GEMINI_PROJECT_DIR", ""),
                      Json.text(payload));
              String out = run.out();
              String outcome =
                  out.contains("approval_wait")
                      ? "held"
                      : out.contains("firewall")
                          ? "denied"
                          : out.contains("[redacted]")
                              ? "masked"
                              : out.contains("deny") ? out : "passed";
              assertThat(List.of(run.exit(), outcome))
                  .containsExactly(0, each.path("expect").asText());
              assertThat(out).doesNotContain("a1recorded");
            });
    Office.ok("DELETE", "/connections/" + name, null, "boss");
    Office.ok("DELETE", "/policies/" + name, null, "boss");
  }

  @Test
  void aConnectionInTheFileCannotEndItself() {
    String token = TestGateway.token("laptop");
    assertThat(new StatusClient().revoke(GATEWAY.url(), token)).isFalse();
    assertThat(Office.connection(token)).isNotNull();
  }

  @Test
  void serveInASecondDirectoryOffersTheRunningGateway() {
    Path file = Scratch.write(home.resolve("toolgate.yaml"), "listen: 127.0.0.1:" + GATEWAY.port());
    assertThatThrownBy(
            () ->
                Gateway.start(
                    StarterConfig.options(file, Map.of(), List.of(), project),
                    Clock.systemUTC(),
                    TimeMeter.SYSTEM_NANOTIME))
        .hasMessageContainingAll("already running", "connect CLIENT --project");
  }

  private int connect(String... arguments) {
    return run(ConnectCommand::new, arguments);
  }

  private int doctor() {
    return run(DoctorCommand::new);
  }

  private int run(Function<Invoker, Object> command, String... arguments) {
    output.reset();
    PrintStream out = new PrintStream(output, true, UTF_8);
    return new CommandLine(
            command.apply(new Invoker(new UserHome(environment, "toolgate"), project, out, out)))
        .setExecutionExceptionHandler(
            (error, line, parsed) -> {
              out.println(error.getMessage());
              return ((Failure) error).exitCode();
            })
        .execute(arguments);
  }

  private String text() {
    return output.toString(UTF_8);
  }

  private URI link() {
    await().until(() -> text().contains("key=") && text().endsWith("\n"));
    return URI.create(text().replaceAll("(?s).*(http\\S+).*", "$1"));
  }

  private String token() {
    return ConnectedClient.all(new UserHome(environment, "toolgate")).stream()
        .flatMap(client -> client.connections().stream())
        .findFirst()
        .orElseThrow()
        .token();
  }

  private static Http.Response console(String method, URI link, String form, String user) {

    return Http.send(
        method,
        link.toString(),
        form.isEmpty() ? null : link.getRawQuery() + "&" + form,
        GATEWAY.signedIn(user));
  }
}
