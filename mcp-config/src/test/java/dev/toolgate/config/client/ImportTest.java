package dev.toolgate.config.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.config.ConfigFile;
import dev.toolgate.config.Section;
import dev.toolgate.config.ServerConfig;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTest {
  private Home home;

  @BeforeEach
  void home(@TempDir Path dir) {
    home = new Home(dir);
  }

  private List<String> imports(String file, String text, String expected) {
    Import imported = home.importing(home.write(file, text), null);
    assertThat(home.tree(imported.yaml()).get("mcpServers")).isEqualTo(home.tree(expected));
    return imported.notes();
  }

  @Test
  void claudeDesktopsValuesReachTheServerUnchanged() {
    String text =
        """
        {"mcpServers": {"remote": {"command": "npx", "env": {"AUTH": "Bearer x", "PORT": 80, "DEBUG": "off"},
          "args": ["C:\\\\My Files", "Authorization:${AUTH}", "pa$word", "${1}", "1.10", "", "a\\nb", "null"]}}}
        """;
    String yaml = home.importing(home.write("claude_desktop_config.json", text), null).yaml();
    ServerConfig server =
        ConfigFile.parse(yaml, home.dir().resolve("t.yaml"), Map.of()).servers().get("remote");
    assertThat(server.args())
        .containsExactly(
            "C:\\My Files", "Authorization:${AUTH}", "pa$word", "${1}", "1.10", "", "a\nb", "null");
    assertThat(server.env()).isEqualTo(Map.of("AUTH", "Bearer x", "PORT", "80", "DEBUG", "off"));
  }

  @Test
  void aWholeCommandLineIsSplitAndAQueryMayBeAsTyped() {
    String text =
        """
        {"mcpServers": {"line": {"command": "npx -y pkg --dir='My Files'", "args": ["last"]},
          "path": {"command": "C:/Program Files/node.exe"},
          "hosted": {"url": "https://a.example/s/0123456789abcdefghijk/mcp?config={\\"a\\":1}&b=5%|%20"}}}
        """;
    String yaml = home.importing(home.write(".cursor/mcp.json", text), null).yaml();
    var config = ConfigFile.parse(yaml, home.dir().resolve("t.yaml"), Map.of());
    var servers = config.servers();
    assertThat(servers.get("line").command()).isEqualTo("npx");
    assertThat(servers.get("line").args()).containsExactly("-y", "pkg", "--dir=My Files", "last");
    assertThat(servers.get("path").command()).isEqualTo("C:/Program Files/node.exe");
    assertThat(servers.get("hosted").url().getRawQuery())
        .isEqualTo("config=%7B%22a%22:1%7D&b=5%25%7C%20");
    assertThat(config.publicEntry(Section.SERVERS, "hosted").path("url").asText())
        .startsWith("https://a.example/s/********/mcp?");
  }

  @Test
  void claudeCodesOtherProjectsAndRefusedServersStayOff() {
    home.write(
        ".claude/settings.json",
        "{\"permissions\": {\"deny\": [\"mcp__db__drop\", \"mcp__web\", \"Bash(rm *)\"]}}");
    imports(
        ".claude.json",
        """
        {"mcpServers": {"db": {"command": "db", "env": {"A": "${A:-1}"}}, "web": {"type": "sse", "url": "${BASE}/sse"}, "ads": {"command": "ads"}},
         "projects": {"@home/app": {"mcpServers": {"here": {"command": "./here"}}, "disabledMcpServers": ["ads"]},
                      "/srv/other": {"mcpServers": {"db": {"command": "other-db"}}}}}
        """,
        """
        db: {command: db, env: {A: "${A:-1}"}, disabledTools: [drop]}
        web: {url: "${BASE}/sse", type: sse, disabled: true}
        ads: {command: ads, disabled: true}
        here: {command: @home/app/here, cwd: @home/app}
        db-2: {command: other-db, cwd: /srv/other, disabledTools: [drop], disabled: true}
        """);
  }

  @Test
  void aProjectsFileKeepsItsDirectoryAndWhatItsOwnerRejected() {
    home.write("app/.claude/settings.local.json", "{\"disabledMcpjsonServers\": [\"b\"]}");
    imports(
        "app/.mcp.json",
        "{\"mcpServers\": {\"a\": {\"command\": \"a\", \"args\": [\".\"]}, \"b\": {\"url\": \"https://b.example.com\"}}}",
        "{a: {command: a, args: [.], cwd: @home/app}, b: {url: 'https://b.example.com', disabled: true}}");
  }

  @Test
  void cursorsVariablesAndSignInAreTranslated() {
    imports(
        ".cursor/mcp.json",
        """
        {"mcpServers": {"a": {"command": "${userHome}${/}a", "args": ["${workspaceFolder}"], "disabled": true},
          "b": {"url": "https://b.example.com", "auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${env:S}", "scopes": ["read"]}}}}
        """,
        """
        a: {command: "${HOME}/a", args: ["${WORKSPACE_FOLDER}"], disabled: true}
        b: {url: "https://b.example.com", oauth: {clientId: id, clientSecret: "${S}", scopes: [read]}}
        """);
  }

  @Test
  void vsCodesInputsBecomeVariablesAndASandboxedServerStaysOff() {
    List<String> notes =
        imports(
            "app/.vscode/mcp.json",
            """
            { // Comments and trailing commas
              "servers": {"io.example/a": {"command": "a", "args": ["${workspaceFolder}/src",], "env": {"K": "${input:api-key}"},
                "envFile": ".env", "sandboxEnabled": true}},
            }
            """,
            "io.example-a: {command: a, args: [@home/app/src], env: {K: '${API_KEY}'}, cwd: @home/app, disabled: true}");
    assertThat(notes.toString())
        .contains("${input:api-key} became ${API_KEY}", "envFile", "sandbox", "renamed");
    imports(
        "settings.json",
        "{\"mcp\": {\"servers\": {\"a\": {\"command\": \"a\"}}}}",
        "a: {command: a}");
  }

  @Test
  void codexExpandsNothingAndKeepsItsToolLists() {
    imports(
        ".codex/config.toml",
        """
        [mcp_servers.a]
        command = "sh"
        args = ["-c", "echo ${X}"]
        env_vars = ["PROXY"]
        enabled = false
        enabled_tools = []
        tool_timeout_sec = 90.0
        [mcp_servers.b]
        url = "https://b.example.com"
        bearer_token_env_var = "B_TOKEN"
        env_http_headers = { X-Org = "ORG" }
        disabled_tools = ["drop"]
        """,
        """
        a: {command: sh, args: [-c, "echo $${X}"], env: {PROXY: "${PROXY:-}"}, timeout: 90s, enabledTools: [], disabled: true}
        b: {url: "https://b.example.com", headers: {X-Org: "${ORG}", Authorization: "Bearer ${B_TOKEN}"}, disabledTools: [drop]}
        """);
  }

  @Test
  void geminisListsCountWhereverTheyStand() {
    home.write(".gemini/mcp-server-enablement.json", "{\"d\": {\"enabled\": false}}");
    imports(
        ".gemini/settings.json",
        """
        {"mcp": {"allowed": ["a", "b", "D"], "excluded": ["b"]}, "mcpServers": {
          "a": {"httpUrl": "https://a.example.com", "headers": {"K": "$KEY"}, "timeout": 30000, "trust": true,
                "includeTools": ["read(x)", "list"], "excludeTools": ["list"]},
          "b": {"command": "b"}, "c": {"command": "c"}, "D": {"command": "d"}}}
        """,
        """
        a: {url: "https://a.example.com", headers: {K: "${KEY}"}, timeout: 30s, enabledTools: [read, list], disabledTools: [list]}
        b: {command: b, disabled: true}
        c: {command: c, disabled: true}
        D: {command: d, disabled: true}
        """);
  }

  @Test
  void toolgatesOwnEntryIsSkippedButADeviceIsNot() {
    imports(
        "mcp.json",
        """
        {"mcpServers": {"a": {"command": "/opt/bin/toolgate", "args": ["stdio"]}, "b": {"url": "http://127.0.0.1:8750/mcp"},
          "c": {"url": "https://gate.example.com/mcp", "headers": {"Authorization": "Bearer ${TOOLGATE_TOKEN}"}},
          "toolgate": {"url": "https://gate.example.com/mcp"}, "box": {"command": "toolgate", "args": ["device"]}}}
        """,
        "box: {command: toolgate, args: [device]}");
  }

  @Test
  void pastedTextGivesEntriesForTheApi() {
    Import pasted =
        Import.ofText(
            "[mcp_servers.a]\ncommand = 'a'\nargs = ['${X}']\nenv_vars = ['Y']",
            URI.create("http://localhost:1"));
    assertThat(pasted.entries().get("a").at("/args/0").asText()).isEqualTo("${X}");
    assertThat(pasted.notes())
        .singleElement()
        .asString()
        .contains("variables work only in the file");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | lists no MCP servers
          [] | expected keys with values
          {"mcpServers": {"a": {"command": hunter2}}} | :1: is not valid JSON
          {"mcpServers": {"a": | is not valid JSON
          {"mcpServers": {"a": {}}} | mcpServers.a: expected a command or a url
          {"mcpServers": {"a": {"command": "a", "args": "b"}}} | mcpServers.a.args: expected a list
          {"mcpServers": {"a": {"url": "example.com/hunter2"}}} | starts with http
          """)
  void aBrokenFileGetsOneMessage(String text, String message) {
    Path file = home.write("mcp.json", text);
    assertThatThrownBy(() -> home.importing(file, null))
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }
}
