package dev.toolgate.endpoint.peer;

import static dev.toolgate.testing.TestClient.json;
import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static io.modelcontextprotocol.spec.HttpHeaders.MCP_SESSION_ID;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.MirroredHeaders;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestGateway;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A client of either generation that shows every message of an answer. In its JSON, ' stands for ".
 *
 * @param capabilities a stateless client's; null for one with a session
 */
public record Mcp(String url, Map<String, String> headers, JsonNode capabilities) {
  public static final String ALL = "{'elicitation': {}, 'sampling': {}, 'roots': {}}";
  public static final String YES = "{'action': 'accept', 'content': {'ok': true}}";
  private static final AtomicInteger IDS = new AtomicInteger();

  /** A client that has not sent {@code initialize}. */
  public static Mcp bare(TestGateway gateway, String connection) {
    return new Mcp(gateway.url(), Map.of("Accept", "application/json, text/event-stream"), null)
        .as(connection);
  }

  public static Mcp session(TestGateway gateway, String connection, String capabilities) {
    return bare(gateway, connection).initialized(Fixture.OLDER, capabilities);
  }

  public static Mcp stateless(TestGateway gateway, String connection, String capabilities) {
    return new Mcp(gateway.url(), bare(gateway, connection).headers, json(capabilities))
        .with(MCP_PROTOCOL_VERSION, Fixture.STATELESS);
  }

  public Mcp initialized(String revision, String capabilities) {
    Events hello =
        request(
            "initialize",
            "{'protocolVersion': '%s', 'capabilities': %s}".formatted(revision, capabilities));
    assertThat(hello.result().path("protocolVersion").asText()).isEqualTo(revision);
    return with(MCP_SESSION_ID, hello.header(MCP_SESSION_ID)).with(MCP_PROTOCOL_VERSION, revision);
  }

  public Mcp with(String header, String value) {
    Map<String, String> changed = new HashMap<>(headers);
    changed.put(header, value);
    return new Mcp(url, changed, capabilities);
  }

  public Mcp as(String connection) {
    return with("Authorization", "Bearer " + TestGateway.token(connection));
  }

  public Mcp at(TestGateway replica) {
    return new Mcp(replica.url(), headers, capabilities);
  }

  public Events call(String tool) {
    return call(tool, "{}");
  }

  /** Asks for progress too. */
  public Events call(String tool, String arguments) {
    return request(
        "tools/call",
        "{'name': '%s', 'arguments': %s, '_meta': {'progressToken': 'p'}}"
            .formatted(tool, arguments));
  }

  /** Repeats a call, saying yes to everything that the result asked. */
  public Events retry(String tool, String arguments, JsonNode asked) {
    ObjectNode params =
        json(
            "{'name': '%s', 'arguments': %s, '_meta': {'progressToken': 'again'}}"
                .formatted(tool, arguments));
    ObjectNode responses = params.putObject("inputResponses");
    asked.path("inputRequests").fieldNames().forEachRemaining(key -> responses.set(key, json(YES)));
    return request("tools/call", params.set("requestState", asked.get("requestState")));
  }

  public Events request(String method, String params) {
    return request(method, json(params));
  }

  public Events request(String method, ObjectNode params) {
    Map<String, String> all = new HashMap<>();
    if (capabilities != null) {
      params
          .withObjectProperty("_meta")
          .put(MetaKeys.PROTOCOL_VERSION, Fixture.STATELESS)
          .set(MetaKeys.CLIENT_CAPABILITIES, capabilities);
      all.putAll(MirroredHeaders.of(method, params, null));
    }
    all.putAll(headers);
    String body = Json.text(Rpc.request("r" + IDS.incrementAndGet(), method, params));
    return new Mcp(url, all, capabilities).send("POST", body);
  }

  public Events post(String body) {
    return send("POST", body.replace('\'', '"'));
  }

  /** For an answer of many megabytes, on which the JDK's line reader takes quadratic time. */
  public JsonNode postWhole(String body) {
    String[] pairs =
        with("Content-Type", "application/json").headers.entrySet().stream()
            .flatMap(header -> Stream.of(header.getKey(), header.getValue()))
            .toArray(String[]::new);
    return Http.send("POST", url + "/mcp", body.replace('\'', '"'), pairs).json();
  }

  /** Returns the HTTP status. */
  public int answer(JsonNode request, String result) {
    return send("POST", Json.text(Rpc.response(request.get("id"), new Reply.Result(json(result)))))
        .status();
  }

  /** A session's stream, once it is open. */
  public Events listen() {
    Events stream = send("GET", "");
    assertThat(stream.status()).isEqualTo(200);
    return stream;
  }

  public Events send(String method, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + "/mcp"))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return Events.of(request.build());
  }
}
