package dev.toolgate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One MCP session (2025-11-25) that sends exactly the JSON it is given. */
public final class TestClient {
  private final String url;
  private final List<String> headers = new ArrayList<>();
  private final AtomicInteger ids = new AtomicInteger();

  public TestClient(String gatewayUrl, String token, String... more) {
    url = gatewayUrl + "/mcp";
    headers.addAll(
        List.of(
            "Authorization",
            "Bearer " + token,
            "Content-Type",
            "application/json",
            "Accept",
            "application/json, text/event-stream"));
    headers.addAll(List.of(more));
    Http.Response hello =
        post(
            message(
                "initialize",
                "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{},\"clientInfo\":{\"name\":\"test\",\"version\":\"1\"}}"));
    assertThat(hello.status()).as(hello.text()).isEqualTo(200);
    headers.addAll(
        List.of(
            "MCP-Protocol-Version",
            "2025-11-25",
            "Mcp-Session-Id",
            hello.header("Mcp-Session-Id")));
    post("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}");
  }

  /** Toolgate's decision in a result; a missing node if the upstream answered. */
  public static JsonNode decision(JsonNode result) {
    return result.path("_meta").path("dev.toolgate/decision");
  }

  /** Parses JSON that is written with single quotes. */
  public static ObjectNode json(String text) {
    return Json.readObject(text.replace('\'', '"'));
  }

  /** A shell tool's arguments. */
  public static String command(String text) {
    return Json.text(Json.object().put("command", text));
  }

  public static String text(JsonNode result) {
    return result
        .path("content")
        .valueStream()
        .map(block -> block.path("text").asText())
        .collect(Collectors.joining("\n"));
  }

  public Http.Response post(String body, String... more) {
    return Http.send(
        "POST", url, body, Stream.concat(headers.stream(), Stream.of(more)).toArray(String[]::new));
  }

  /** The whole JSON-RPC response. */
  public JsonNode request(String method, String params) {
    return post(message(method, params)).json();
  }

  /** The result; an error fails the test. */
  public JsonNode call(String tool, String arguments) {
    return callAsync(tool, arguments).join();
  }

  public CompletableFuture<JsonNode> callAsync(String tool, String arguments) {
    String body =
        message("tools/call", "{\"name\":\"" + tool + "\",\"arguments\":" + arguments + "}");
    return Http.sendAsync("POST", url, body, headers.toArray(String[]::new))
        .thenApply(
            response -> {
              assertThat(response.json().has("result")).as(response.text()).isTrue();
              return response.json().get("result");
            });
  }

  /** Toolgate's status for the call, or {@code ran} if the upstream answered. */
  public String status(String tool, String arguments) {
    return decision(call(tool, arguments)).path("status").asText("ran");
  }

  /** Makes a call that must be held, and returns the request's id. */
  public String pending(String tool, String arguments) {
    JsonNode result = call(tool, arguments);
    assertThat(decision(result).path("status").asText()).as(text(result)).isEqualTo("pending");
    return decision(result).path("id").asText();
  }

  public List<String> toolNames() {
    return request("tools/list", "{}")
        .path("result")
        .path("tools")
        .valueStream()
        .map(tool -> tool.path("name").asText())
        .toList();
  }

  /** Opens the session's stream of notifications. A read that waits for 30 s fails. */
  public BufferedReader listen() throws IOException {
    URLConnection stream = URI.create(url).toURL().openConnection();
    stream.setReadTimeout(30_000);
    for (int i = 0; i < headers.size(); i += 2) {
      stream.setRequestProperty(headers.get(i), headers.get(i + 1));
    }
    return new BufferedReader(
        new InputStreamReader(stream.getInputStream(), StandardCharsets.UTF_8));
  }

  public void endSession() {
    Http.send("DELETE", url, null, headers.toArray(String[]::new));
  }

  private String message(String method, String params) {
    return "{\"jsonrpc\":\"2.0\",\"id\":"
        + ids.incrementAndGet()
        + ",\"method\":\""
        + method
        + "\",\"params\":"
        + params
        + "}";
  }
}
