package dev.toolgate.resilience;

import dev.toolgate.json.Json;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.awaitility.Awaitility;

/**
 * Stores a database as this version writes it, in a directory that does not exist yet. At a
 * release, from {@code proxy} and on the tests' class path: {@code java
 * dev.toolgate.resilience.StoredDatabase src/test/resources/stored/VERSION}.
 */
final class StoredDatabase {
  static final String YAML = "users:\n  boss: {role: owner, token: ${TOKEN_boss}}\n";
  static final String TOOL = "mcp__kept__note";
  static final Instant MADE = Instant.parse("2026-01-01T12:00:00Z");

  /** The whole server is in its entry, so that the entry names no file. */
  private static final String SERVER =
      """
      require('readline').createInterface({input: process.stdin}).on('line', line => {
        const {id, method} = JSON.parse(line);
        const result = {
          initialize: {protocolVersion: '2025-11-25', capabilities: {tools: {}}, serverInfo: {name: 'kept', version: '1'}},
          'tools/list': {tools: [{name: 'note', inputSchema: {type: 'object'}}]},
          'tools/call': {content: []},
        }[method];
        if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, result, error: result ? undefined : {code: -32601, message: 'no'}}));
      });
      """;

  private StoredDatabase() {}

  static Clock startingAt(Instant time) {
    return Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), time));
  }

  static String note(String text) {
    return "{\"text\":\"" + text + "\",\"amount\":1.10}";
  }

  public static void main(String[] args) throws Exception {
    try (Embedded gateway = new Embedded(YAML, startingAt(MADE))) {
      gateway.api(
          "PUT",
          "/servers/kept",
          Json.text(
              Json.object().put("command", "node").set("args", Json.array(List.of("-e", SERVER)))));
      gateway.api("PUT", "/roles/auditor", "{\"permissions\":[\"audit.read\"]}");
      gateway.api("PUT", "/users/ada", "{\"role\":\"auditor\",\"token\":" + token("ada") + "}");
      gateway.api("PUT", "/groups/team", "{\"members\":[\"ada\"],\"servers\":[\"kept\"]}");
      gateway.api(
          "PUT",
          "/policies/asks",
          "{\"mode\":\"default\",\"offeredTo\":[\"team\"],\"approval\":{\"secondFactor\":\"optional\"}}");
      gateway.api(
          "PUT",
          "/connections/laptop",
          "{\"user\":\"ada\",\"policy\":\"asks\",\"token\":" + token("laptop") + "}");
      TestClient agent = gateway.client("laptop");
      Awaitility.await().until(() -> agent.toolNames().contains(TOOL));
      answer(gateway, agent, "always", "approve", "{\"remember\":\"always\"}");
      agent.call(TOOL, note("always"));
      answer(gateway, agent, "denied", "deny", "{\"reason\":\"Not today\"}");
      answer(gateway, agent, "approved", "approve", "{}");
      agent.pending(TOOL, note("pending"));

      Path directory = Path.of(args[0]);
      Files.createDirectories(directory.toAbsolutePath().getParent());
      Path copy = gateway.backUp(Files.createDirectory(directory))[0];
      Embedded.execute("jdbc:sqlite:" + copy, "PRAGMA page_size = 512; VACUUM");
    }
    System.exit(0);
  }

  private static void answer(
      Embedded gateway, TestClient agent, String text, String verb, String body) {
    gateway.api("POST", "/approvals/" + agent.pending(TOOL, note(text)) + "/" + verb, body);
  }

  private static String token(String name) {
    return '"' + TestGateway.token(name) + '"';
  }
}
