package dev.toolgate.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.text.Words;
import dev.toolgate.settings.StartOptions;
import java.net.URI;
import java.util.List;

/** Text that is ready to paste into each of the common MCP clients. */
public final class Snippets {

  private static final String SERVER = "toolgate";

  /**
   * One client's snippet.
   *
   * @param where what to do with the text
   */
  public record Snippet(String client, String where, String text) {}

  private Snippets() {}

  /** For the gateway at this address, such as {@code publicUrl}, and a connection's token. */
  public static List<Snippet> of(URI gateway, String token) {
    String url = gateway.resolve(Issuer.MCP).toString();
    String bearer = "Bearer " + token;
    String arguments =
        String.join(
            " ",
            "--transport http",
            SERVER,
            quote(url),
            "--header",
            quote("Authorization: " + bearer));
    ObjectNode cursor = Json.object().put("url", url);
    cursor.putObject("headers").put("Authorization", bearer);
    ObjectNode vsCode = Json.object().put("type", "http").setAll(cursor);
    ObjectNode stdio = Json.object().put("command", StartOptions.launcher());
    stdio.putArray("args").add("stdio");
    stdio
        .putObject("env")
        .put("TOOLGATE_URL", url.substring(0, url.length() - Issuer.MCP.length()))
        .put("TOOLGATE_TOKEN", token);
    String codex =
        "[mcp_servers.%s]\nurl = %s\nhttp_headers = { Authorization = %s }"
            .formatted(SERVER, new TextNode(url), new TextNode(bearer));
    return List.of(
        new Snippet("Claude Code", "run this", "claude mcp add " + arguments),
        new Snippet("Cursor", "add to ~/.cursor/mcp.json", json("mcpServers", cursor)),
        new Snippet(
            "VS Code", "add to mcp.json (MCP: Open User Configuration)", json("servers", vsCode)),
        new Snippet("Codex", "add to ~/.codex/config.toml", codex),
        new Snippet("Gemini CLI", "run this", "gemini mcp add --scope user " + arguments),
        new Snippet(
            "Claude Desktop, or any client that has only stdio",
            "add to claude_desktop_config.json",
            json("mcpServers", stdio)));
  }

  /** All of them, for a terminal. */
  public static String text(URI gateway, String token) {
    StringBuilder all = new StringBuilder();
    for (Snippet snippet : of(gateway, token)) {
      all.append("%s: %s\n%s\n".formatted(snippet.client, snippet.where, snippet.text.indent(2)));
    }
    return all.toString();
  }

  private static String json(String key, ObjectNode server) {
    ObjectNode file = Json.object();
    file.putObject(key).set(SERVER, server);
    return Json.text(file);
  }

  // Double quotes work in every shell, but only for text that none of them expands.
  private static String quote(String word) {
    if (word.matches("[\\w:/.-]+")) {
      return word;
    }
    return word.matches("[\\w:/. -]+") ? '"' + word + '"' : Words.singleQuoted(word);
  }
}
