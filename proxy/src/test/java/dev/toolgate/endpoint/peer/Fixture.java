package dev.toolgate.endpoint.peer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestClock;
import dev.toolgate.testing.TestGateway;
import java.util.List;

/**
 * A gateway in front of {@code src/test/node/fixture}, with bare names. The connections {@code
 * agent} and {@code other} run everything, {@code careful} asks first, and {@code outsider} reaches
 * no server.
 */
public final class Fixture {
  public static final String OLDER = "2025-11-25";
  public static final String STATELESS = "2026-07-28";
  public static final String WATCHED = "test://watched-resource";

  private Fixture() {}

  public static String yaml(String revision) {
    ObjectNode server =
        Json.readObject(Peers.entry(Peers.NODE_DIR.resolve("fixture/server.mjs"), revision));
    server.putArray("relay").add("sampling").add("roots");
    return """
        toolNames: bare
        mcpServers:
          fixture: %s
        policies:
          free: {mode: auto}
          careful: {mode: default, approval: {secondFactor: optional}}
        connections:
          agent: {user: dev, policy: free, token: ${TOKEN_agent}}
          other: {user: dev, policy: free, token: ${TOKEN_other}}
          careful: {user: dev, policy: careful, token: ${TOKEN_careful}}
          outsider: {user: dev, policy: free, token: ${TOKEN_outsider}, servers: []}
        """
        .formatted(Json.text(server));
  }

  public static TestGateway gateway(String revision) {
    return ready(TestGateway.start(yaml(revision)));
  }

  public static TestGateway ready(TestGateway gateway) {
    TestClock.soon().until(() -> gateway.ready("fixture"));
    return gateway;
  }

  /** The messages that the server has received with this method and text. */
  public static List<JsonNode> received(TestGateway gateway, String method, String text) {
    return report(gateway, "journal")
        .valueStream()
        .filter(message -> message.path("method").asText().equals(method))
        .filter(message -> Json.text(message).contains(text))
        .toList();
  }

  /** Whether the server was told that the call with this text in it is cancelled. */
  public static boolean cancelled(TestGateway gateway, String text) {
    JsonNode id = received(gateway, "tools/call", text).get(0).path("id");
    return received(gateway, "notifications/cancelled", "").stream()
        .anyMatch(message -> message.at("/params/requestId").equals(id));
  }

  public static boolean watching(TestGateway gateway) {
    return Json.text(report(gateway, "watched")).contains(WATCHED);
  }

  private static JsonNode report(TestGateway gateway, String tool) {
    return Json.read(TestClient.text(Mcp.stateless(gateway, "agent", "{}").call(tool).result()));
  }
}
