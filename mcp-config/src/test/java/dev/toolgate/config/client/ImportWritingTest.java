package dev.toolgate.config.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportWritingTest {
  private static final String CLIENT =
      "{\"mcpServers\": {\"added\": {\"command\": \"a\"}}, \"n\": 1.10}";

  private Home home;

  @BeforeEach
  void home(@TempDir Path dir) {
    home = new Home(dir);
  }

  @Test
  void whatWouldKeepTheGatewayOrTheClientFromStartingIsNamed() {
    String text =
        "{'mcp': {'allowed': ['a']}, 'mcpServers': {'a': {'command': 'a', 'args': ['$KEY', '$HOME', '${B:-1}']}}}";
    Import imported =
        home.importing(
            home.write(".gemini/settings.json", text.replace('\'', '"')),
            home.dir().resolve("toolgate.yaml"));
    imported.apply(true, "toolgate");
    assertThat(imported.notes())
        .anyMatch(note -> note.endsWith("environment has KEY"))
        .anyMatch(note -> note.contains("mcp.allowed keeps it from toolgate"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# keep 😀",
        "# keep 😀\npolicies:\n  p: {shell: off}",
        "# keep 😀\nmcpServers:\npolicies: {}\n",
        "mcpServers: {} # keep 😀\n",
        "mcpServers: # keep 😀\r\n    # about old\r\n    old:\r\n        command: ${OLD}\r\nlogs: json\r\n",
        "# keep 😀\nmcpServers: {old: {command: x}}",
        "{\"$schema\": \"keep 😀\", \"mcpServers\": {}}",
        "{\"$schema\": \"keep 😀\"}"
      })
  void mergingKeepsTheTargetsTextAndIsRepeatable(String text) throws IOException {
    Path target = home.write("toolgate.yaml", text);
    home.importing(home.write("mcp.json", CLIENT), target).apply(false, "toolgate");
    String merged = Files.readString(target);
    assertThat(merged).contains("keep 😀");
    assertThat(merged.replace("\r\n", "").contains("\n")).isNotEqualTo(text.contains("\r\n"));
    var servers = ConfigFile.load(target, Map.of("OLD", "x")).servers();
    assertThat(servers).containsKey("added").hasSize(text.contains("old") ? 2 : 1);
    home.importing(home.dir().resolve("mcp.json"), target).apply(false, "toolgate");
    assertThat(Files.readString(target)).isEqualTo(merged);
  }

  @Test
  void aNewTargetIsPrivateAndAnOldOneKeepsItsLinkAndMode() throws IOException {
    Path client = home.write("mcp.json", CLIENT);
    Path fresh = home.dir().resolve("new/toolgate.yaml");
    home.importing(client, fresh).apply(false, "toolgate");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(fresh)))
        .isEqualTo("rw-------");
    Path real =
        Files.setPosixFilePermissions(
            home.write("real.yaml", ""), PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(home.dir().resolve("link.yaml"), real);
    home.importing(client, link).apply(false, "toolgate");
    assertThat(real).content().contains("added");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void anotherServerOfTheSameNameIsNeverOverwrittenOrLost() {
    Path client = home.write("mcp.json", CLIENT);
    Path target = home.write("toolgate.yaml", "mcpServers: {added: {command: other}}");
    Import merging = home.importing(client, target);
    merging.apply(false, "toolgate");
    assertThat(merging.notes().toString()).contains("NOT imported");
    assertThatThrownBy(() -> home.importing(client, target).apply(true, "toolgate"))
        .hasMessageContaining("rename one");
    assertThat(target).hasContent("mcpServers: {added: {command: other}}");
    assertThat(client).hasContent(CLIENT);
  }

  @Test
  void replacingBacksUpOnceAndBridgesAClientThatHasOnlyStdio() throws IOException {
    Path client = home.write("claude_desktop_config.json", CLIENT);
    Path target = home.write("toolgate.yaml", "listen: 9000\nsecretKey: ${UNSET}");
    home.write("claude_desktop_config.json.bak", "older");
    home.importing(client, target).apply(true, "/opt/toolgate");
    home.importing(client, target).apply(true, "/opt/toolgate");
    assertThat(home.tree(Files.readString(client)))
        .isEqualTo(
            home.tree(
                "{n: 1.10, mcpServers: {toolgate: {command: /opt/toolgate, args: [stdio],"
                    + " env: {TOOLGATE_URL: 'http://localhost:9000', TOOLGATE_TOKEN: ''}}}}"));
    assertThat(Path.of(client + ".bak")).hasContent("older");
    assertThat(Path.of(client + ".bak2")).hasContent(CLIENT);
    assertThat(Path.of(client + ".bak3")).doesNotExist();
  }

  @Test
  void replacingKeepsCommentsAndWhatWasNotImported() {
    Path client =
        home.write(
            "app/.vscode/mcp.json",
            "{\n  // mine\n  \"servers\": {\"a\": {\"command\": \"a\"}, \"w\": {\"type\": \"ws\", \"url\": \"ws://w\"}},\n}");
    home.importing(client, null).apply(true, "toolgate");
    assertThat(client)
        .content()
        .contains("// mine", "ws://w", "Bearer ${env:TOOLGATE_TOKEN}")
        .doesNotContain("command");
  }

  @Test
  void replacingInCodexKeepsTheOtherTables() {
    Path client =
        home.write(
            "config.toml",
            """
            model = "m"
            [mcp_servers."a b"]
            command = "a"
            [mcp_servers."a b".env]
            A = "1"
            # About features
            [features]
            x = true
            """);
    home.importing(client, null).apply(true, "toolgate");
    assertThat(client)
        .hasContent(
            """
            model = "m"
            # About features
            [features]
            x = true

            [mcp_servers.toolgate]
            url = "http://localhost:8750/mcp"
            bearer_token_env_var = "TOOLGATE_TOKEN"
            """);
  }
}
