package dev.toolgate.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.toolgate.json.Json;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class SnippetsTest {
  private static String snippet(String client, String url, String token) {
    return Snippets.of(URI.create(url), token).stream()
        .filter(each -> each.client().startsWith(client))
        .findFirst()
        .orElseThrow()
        .text();
  }

  @Test
  void eachClientGetsTheAddressAndTheTokenInItsOwnFormat() throws IOException {
    String url = "http://localhost:8750";
    assertThat(snippet("Claude Code", url, "tg_x"))
        .isEqualTo(
            "claude mcp add --transport http toolgate http://localhost:8750/mcp --header \"Authorization: Bearer tg_x\"");
    assertThat(Json.read(snippet("Cursor", url, "tg_x")).at("/mcpServers/toolgate/url").asText())
        .isEqualTo(url + "/mcp");
    assertThat(
            Json.read(snippet("VS Code", url, "tg_x"))
                .at("/servers/toolgate/headers/Authorization")
                .asText())
        .isEqualTo("Bearer tg_x");
    assertThat(
            new TomlMapper()
                .readTree(snippet("Codex", url, "a\"b"))
                .at("/mcp_servers/toolgate/http_headers/Authorization")
                .asText())
        .isEqualTo("Bearer a\"b");
    assertThat(Json.read(snippet("Claude Desktop", url, "tg_x")).at("/mcpServers/toolgate/env"))
        .isEqualTo(Json.object().put("TOOLGATE_URL", url).put("TOOLGATE_TOKEN", "tg_x"));
  }

  @Test
  void aShellExpandsNothingInACommand() {
    assertThat(snippet("Gemini", "http://[::1]:8750", "$a'b"))
        .endsWith("'http://[::1]:8750/mcp' --header 'Authorization: Bearer $a'\\''b'");
  }
}
