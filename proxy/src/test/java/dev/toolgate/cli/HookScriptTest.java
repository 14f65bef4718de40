package dev.toolgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.config.client.ConnectedClient;
import dev.toolgate.config.client.ManagedSettings;
import dev.toolgate.config.client.SavedConnection;
import dev.toolgate.config.client.UserHome;
import dev.toolgate.config.read.Document;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.WebStandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The installed hooks, run as a client runs them, against a stand-in for the gateway. */
class HookScriptTest {
  private static final String DENIAL = "{\"decision\":\"deny\",\"reason\":\"100%s \\\\n\"}";
  private final Path home = Scratch.directory().resolve("o'neil's $home");
  private final List<String> requests = new CopyOnWriteArrayList<>();

  private volatile int status = 200;
  private volatile String answer = "";

  @AutoClose
  private final WebStandIn server =
      new WebStandIn(
          request -> {
            requests.add(
                request.exchange().getRequestURI()
                    + " "
                    + request.header("Authorization")
                    + " "
                    + request.body());
            request.send(status, answer.getBytes(UTF_8));
          });

  private final String url = server.url("");

  @Test
  void theGatewaysAnswerIsPrintedAsItIs() {
    connect("gemini", null, "users-token");
    assertThat(hook("gemini", "BeforeTool", home)).isEqualTo(new Peers.Run(0, "", ""));
    answer = DENIAL;
    assertThat(hook("gemini", "AfterTool", home)).isEqualTo(new Peers.Run(0, DENIAL + "\n", ""));
    assertThat(requests).hasSize(2).containsOnly("/client/gemini Bearer users-token {\"é\":\n1}");
  }

  @ParameterizedTest
  @CsvSource({"401,{}", "503,{}", "302,''", "200,<html>", "0,''"})
  void withoutAVerdictTheToolIsStoppedAndTheResultWithheld(int code, String body) {
    connect("claude", null, "users-token");
    status = code;
    answer = body;
    if (code == 0) {
      server.close();
    }
    Peers.Run before = hook("claude", "PreToolUse", home);
    assertThat(before.exit()).isEqualTo(2);
    assertThat(before.out()).isEmpty();
    assertThat(before.err())
        .contains("toolgate serve", "toolgate connect claude --undo")
        .doesNotContain("users-token");
    JsonNode replaced =
        Json.read(hook("claude", "PostToolUse", home).out())
            .at("/hookSpecificOutput/updatedToolOutput");
    assertThat(List.of(replaced.at("/stdout"), replaced.at("/file/content")))
        .allMatch(text -> text.asText().contains("withheld"));
  }

  @Test
  void aResultThatTheGatewayCannotReadIsWithheld() {
    connect("claude", null, "users-token");
    answer =
        "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\"}}";
    assertThat(hook("claude", "PreToolUse", home).out().strip()).isEqualTo(answer);
    assertThat(hook("claude", "PostToolUse", home).out()).contains("updatedToolOutput", "withheld");
  }

  @Test
  void aMissingScriptStopsTheToolAndTheScriptGivesUpBeforeItsClientDoes() throws IOException {
    connect("gemini", null, "users-token");
    Path script = home.resolve(".toolgate/clients/gemini/hook.sh");
    int seconds =
        Integer.parseInt(Files.readString(script).replaceAll("(?s).*--max-time (\\d+).*", "$1"));
    assertThat(seconds * 1000)
        .isLessThan(installed("gemini", "BeforeTool").path("timeout").asInt());
    Files.delete(script);
    Peers.Run run = hook("gemini", "BeforeTool", home);
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).isNotBlank();
  }

  @Test
  void eachProjectUsesItsOwnConnectionForHooksAndMcp() throws IOException {
    Path shop = Files.createDirectories(home.resolve("my [shop]/src")).toRealPath().getParent();
    Path other = Files.createDirectories(home.resolve("my [shop]2"));
    Scratch.write(home.resolve("toolgate"), "#!/bin/sh\necho \"$1 $TOOLGATE_TOKEN\"")
        .toFile()
        .setExecutable(true);
    connect("gemini", shop, "shops-token");
    assertThat(hook("gemini", "BeforeTool", other)).isEqualTo(new Peers.Run(0, "", ""));
    assertThat(requests).isEmpty();

    connect("gemini", null, "users-token");
    List.of(shop, shop.resolve("src"), other)
        .forEach(directory -> hook("gemini", "BeforeTool", directory));
    assertThat(requests)
        .map(request -> request.split(" ")[2])
        .containsExactly("shops-token", "shops-token", "users-token");
    List<String> bridge =
        List.of("sh", home.resolve(".toolgate/clients/gemini/hook.sh").toString(), "mcp");
    assertThat(Peers.run(bridge, Map.of("GEMINI_PROJECT_DIR", shop.toString()), "").out())
        .isEqualTo("stdio shops-token\n");
  }

  @Test
  void theCompanysScriptKeepsItsGatewayAndNeedsAConnection() {
    Path script =
        Scratch.write(home.resolve("managed.sh"), new ManagedSettings(client("codex")).script(url));
    Supplier<Peers.Run> run =
        () ->
            Peers.run(
                List.of("sh", script.toString(), "before"), Map.of("HOME", home.toString()), "{}");
    assertThat(run.get().exit()).isEqualTo(2);
    client("codex").connect(new SavedConnection(null, url + "/elsewhere", "users-token", false));
    assertThat(run.get().exit()).isZero();
    assertThat(requests).containsExactly("/client/codex Bearer users-token {}");
  }

  private ConnectedClient client(String name) {
    UserHome user =
        new UserHome(Map.of("HOME", home.toString()), home.resolve("toolgate").toString());
    return ConnectedClient.all(user).stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private void connect(String name, Path project, String token) {
    client(name)
        .connect(
            new SavedConnection(project == null ? null : project.toString(), url, token, false));
  }

  private JsonNode installed(String name, String event) {
    return Json.read(Document.text(home.resolve("." + name + "/settings.json")))
        .at("/hooks/" + event + "/0/hooks/0");
  }

  private Peers.Run hook(String name, String event, Path directory) {
    return Peers.run(
        List.of("sh", "-c", installed(name, event).path("command").asText()),
        Map.of(name.toUpperCase(Locale.ROOT) + "_PROJECT_DIR", directory.toString()),
        "{\"é\":\n1}");
  }
}
