package dev.toolgate.config.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.config.read.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectedClientTest {
  private static final String TOKEN = "tg_0123456789abcdef";
  private static final SavedConnection USER =
      new SavedConnection(null, "http://localhost:8750", TOKEN, false);
  private static final String OWN_HOOK =
      "{\"matcher\": \"*\", \"hooks\": [{\"type\": \"command\", \"command\": \"mine\"}]}";
  private static final Map<String, String> BEFORE =
      Map.of(
          ".claude.json",
              "{\n  \"mcpServers\": {\n    \"toolgate\": {\n      \"url\": \"old\"\n    }\n  }\n}\n",
          ".claude/settings.json",
              "{\n  \"permissions\": {\"allow\": [\"mcp__toolgate\"]},\n  \"hooks\": {\"PreToolUse\": ["
                  + OWN_HOOK
                  + "]}\n}\n",
          ".codex/config.toml", "web_search = \"live\" # mine\n\n[otel]\nexporter = \"none\"\n",
          ".codex/hooks.json", "{\"hooks\": {\"PreToolUse\": [" + OWN_HOOK + "]}}",
          ".gemini/settings.json", "// mine\r\n{\r\n  \"ui\": {} // too\r\n}\r\n",
          ".cursor/mcp.json", "{\"mcpServers\": {}}");

  private Home home;
  private UserHome user;
  private Path project;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    home = new Home(directory.toRealPath().resolve("o'neil's home"));
    user =
        new UserHome(
            Map.of("HOME", home.dir().toString(), "PATH", System.getenv("PATH")), "/opt/toolgate");
    project = Files.createDirectories(home.dir().resolve("my app"));
  }

  static Stream<String> clients() {
    return Stream.of("claude", "codex", "gemini", "claude-desktop", "cursor", "vscode", "opencode");
  }

  @ParameterizedTest
  @MethodSource("clients")
  void connectingIsPrivateSafeToRepeatAndUndoneExactly(String name) throws IOException {
    for (Map<String, String> before : List.of(Map.<String, String>of(), BEFORE)) {
      before.forEach(home::write);
      assertThat(client(name).preview(null, USER.url()).toString()).contains("TOKEN", USER.url());
      assertThat(files()).isEqualTo(before);

      assertThat(client(name).connect(USER)).isNotEmpty();
      Map<String, String> connected = files();
      connected.forEach(
          (file, text) ->
              assertThat(!text.contains(TOKEN) || SafeFiles.isPrivate(home.dir().resolve(file)))
                  .as(file)
                  .isTrue());
      assertThat(client(name).connect(USER)).isEmpty();
      assertThat(files()).isEqualTo(connected);
      assertThat(problems(name)).allMatch(problem -> problem.contains("does not trust"));

      client(name)
          .connect(
              new SavedConnection(null, "https://gate.example", "another-token-0123456789", false));
      assertThat(files().toString()).doesNotContain(TOKEN);
      client(name).undo(null);
      assertThat(files()).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"claude", "codex", "gemini", "cursor", "vscode", "opencode"})
  void aProjectHoldsNoTokenAndIsUndoneAlone(String name) throws IOException {
    client(name).connect(USER);
    Map<String, String> before = files();
    client(name)
        .connect(new SavedConnection(project.toString(), USER.url(), "the-projects-token", true));
    files()
        .forEach(
            (file, text) ->
                assertThat(!text.contains("the-projects-token") || file.startsWith(".toolgate/"))
                    .as(file)
                    .isTrue());
    assertThat(client(name).preview(project.toString(), USER.url()).toString())
        .doesNotContain(TOKEN);
    client(name).undo(project.toString());
    assertThat(files().keySet()).isEqualTo(before.keySet());
    assertThat(client(name).connections()).containsExactly(USER);
    assertThat(problems(name)).allMatch(problem -> problem.contains("does not trust"));
  }

  @Test
  void gapsThatSettingsCanCloseAreClosed() {
    client("claude").connect(USER);
    client("codex").connect(USER);
    assertThat(file(".claude/settings.json").at("/permissions").toString())
        .isEqualTo(
            "{\"allow\":[\"mcp__toolgate\",\"Bash(echo \\\"Exit code $?\\\")\"],\"deny\":[\"Monitor\"]}");
    assertThat(file(".codex/config.toml").text())
        .contains("web_search = \"disabled\"", "unified_exec_tty = false")
        .doesNotContain("trusted_hash");
  }

  @Test
  void undoKeepsWhatTheUserChangedSince() {
    client("codex").connect(USER);
    edit(".codex/config.toml", file -> file.set("/web_search", new TextNode("live")));
    edit(
        ".codex/hooks.json",
        file -> file.add("/hooks/PreToolUse/0/hooks", home.tree("{command: mine}")));
    client("codex").undo(null);
    assertThat(file(".codex/config.toml").text().strip()).isEqualTo("web_search = \"live\"");
    assertThat(file(".codex/hooks.json").at(""))
        .isEqualTo(home.tree("{hooks: {PreToolUse: [{matcher: '*', hooks: [{command: mine}]}]}}"));
  }

  @Test
  void undoFindsTheHooksWithoutItsJournal() throws IOException {
    client("claude").connect(USER);
    Files.move(home.dir().resolve(".toolgate"), home.dir().resolve(".deleted"));
    assertThat(client("claude").isHooked()).isTrue();
    assertThat(problems("claude")).singleElement().asString().contains("missing");
    client("claude").undo(null);
    assertThat(file(".claude/settings.json").text() + file(".claude.json").text())
        .doesNotContain("toolgate");
  }

  @Test
  void oneUnreadableFileChangesNone() throws IOException {
    home.write(".claude/settings.json", "{\"hooks\": ");
    assertThatThrownBy(() -> client("claude").connect(USER))
        .hasMessageContaining("settings.json:1");
    assertThat(files()).containsOnlyKeys(".claude/settings.json");
  }

  @Test
  void aClientsOwnVariableMovesItsFiles() {
    user =
        new UserHome(
            Map.of("HOME", home.dir().toString(), "CODEX_HOME", project.toString()), "toolgate");
    assertThat(client("codex").connect(USER))
        .containsExactly(project.resolve("config.toml"), project.resolve("hooks.json"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "claude|my app/.claude/settings.local.json|{\"disableAllHooks\": true}|disableAllHooks in",
        "claude|.claude/settings.json|{}|lacks Toolgate's hooks.PreToolUse",
        "claude|.claude.json|{}|lacks Toolgate's mcpServers.toolgate",
        "codex|my app/.codex/config.toml|features.hooks = false|features.hooks in",
        "codex|my app/.codex/config.toml|web_search = \"live\"|which no hook sees",
        "gemini|my app/.gemini/settings.json|{\"hooksConfig\": {\"enabled\": false}}|hooksConfig.enabled in",
        "gemini|.toolgate/clients/gemini/connections|other|missing or changed"
      })
  void theChecksNoticeAnUnguardedClient(String name, String file, String text, String problem) {
    client(name).connect(USER);
    home.write(file, text);
    assertThat(problems(name)).anyMatch(each -> each.contains(problem));
  }

  @Test
  void theChecksKnowWhetherCodexTrustsTheHooks() {
    // Codex 0.177.3 lists this hash for this hook.
    assertThat(
            SetupChecks.trustHash(
                "pre_tool_use",
                home.tree(
                    "{matcher: '*', hooks: [{type: command, command: 'true', timeout: 30, onFailure: block}]}")))
        .isEqualTo("sha256:1c7f829830e089725d206549ece36b0b2156bcea87cbae07d6cf997d681bc9f2");
    client("codex").connect(USER);
    String hooks =
        "/hooks/state/" + home.dir().resolve(".codex/hooks.json").toString().replace("/", "~1");
    Map.of(
            "PreToolUse",
            "pre_tool_use",
            "PermissionRequest",
            "permission_request",
            "PostToolUse",
            "post_tool_use")
        .forEach(
            (event, label) -> {
              assertThat(problems("codex")).singleElement().asString().contains("does not trust");
              String hash =
                  SetupChecks.trustHash(
                      label, file(".codex/hooks.json").at("/hooks/" + event + "/0"));
              edit(
                  ".codex/config.toml",
                  file ->
                      file.set(
                          hooks + ":" + label + ":0:0",
                          home.tree("{trusted_hash: '" + hash + "'}")));
            });
    assertThat(problems("codex")).isEmpty();
    edit(
        ".codex/config.toml",
        file -> file.set(hooks + ":pre_tool_use:0:0/enabled", BooleanNode.FALSE));
    assertThat(problems("codex")).singleElement().asString().contains("switched off");
  }

  @ParameterizedTest
  @CsvSource({
    "claude,/allowManagedHooksOnly,PreToolUse",
    "codex,/allow_managed_hooks_only,PreToolUse",
    "gemini,/hooksConfig/enabled,BeforeTool"
  })
  void companyWideSettingsRunTheCompanysScript(String name, String key, String event) {
    ManagedSettings managed = new ManagedSettings(client(name));
    SettingsFile file = new SettingsFile(Path.of(managed.files().get(0)), managed.text());
    assertThat(file.at(key).asBoolean()).isTrue();
    assertThat(file.at("/hooks/" + event + "/0/hooks/0/command").asText())
        .contains(managed.scriptPath());
    assertThat(managed.text() + managed.script(USER.url()))
        .doesNotContain(home.dir().getParent().toString(), "{{");
  }

  private ConnectedClient client(String name) {
    return ConnectedClient.all(user).stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private List<String> problems(String name) {
    return SetupChecks.of(client(name), user, project).stream().map(SetupFault::problem).toList();
  }

  private SettingsFile file(String name) {
    return SettingsFile.read(home.dir().resolve(name));
  }

  private void edit(String name, Consumer<SettingsFile> change) {
    SettingsFile file = file(name);
    change.accept(file);
    file.save(false);
  }

  private Map<String, String> files() throws IOException {
    try (Stream<Path> all = Files.walk(home.dir())) {
      return all.filter(Files::isRegularFile)
          .collect(
              Collectors.toMap(file -> home.dir().relativize(file).toString(), Document::text));
    }
  }
}
