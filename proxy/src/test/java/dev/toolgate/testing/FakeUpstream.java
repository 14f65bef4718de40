package dev.toolgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * An MCP server over HTTP that executes nothing and records every request.
 *
 * <p>Its tools answer with their {@code text} argument or else their name: {@code look} reads a
 * {@code path}, {@code save} writes one, {@code run} takes a {@code command}, and {@code echo} is
 * of no known kind, and only its annotations say that {@code peek} reads. {@code fail} gives an
 * error result, {@code reply} gives its {@code result} argument, and {@code drop} closes the
 * connection. Resources and prompts answer with their URI or name.
 */
public final class FakeUpstream implements AutoCloseable {
  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.daemon("fake-upstream"));
  private final Queue<String> received = new ConcurrentLinkedQueue<>();

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public FakeUpstream() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** An {@code mcpServers} entry, as one line of JSON. */
  public String entry() {
    return """
        {"url": "http://127.0.0.1:%d/mcp", "tools": {"look": {"kind": "read", "arguments": {"path": "read"}}, \
        "save": {"kind": "edit", "arguments": {"path": "write", "content": "text"}}, \
        "run": {"kind": "shell", "arguments": {"command": "command"}}}}\
        """
        .formatted(server.getAddress().getPort());
  }

  /** The {@code tools/call} requests, as received, that contain the text. */
  public List<String> calls(String text) {
    return received("\"tools/call\"").stream().filter(line -> line.contains(text)).toList();
  }

  public List<String> received(String text) {
    return received.stream().filter(line -> line.contains(text)).toList();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!exchange.getRequestMethod().equals("POST")) {
        exchange.sendResponseHeaders(405, -1);
        return;
      }
      String text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      received.add(text);
      JsonNode request = Json.read(text);
      if (!request.has("id")) {
        exchange.sendResponseHeaders(202, -1);
      } else if (!request.path("params").path("name").asText().equals("drop")) {
        JsonNode result = answer(request.path("method").asText(), request.path("params"));
        ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", request.get("id"));
        reply.set(
            result == null ? "error" : "result",
            result == null ? Reply.failure(-32601, "Method not found").error() : result);
        byte[] body = Json.bytes(reply);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private static JsonNode answer(String method, JsonNode params) {
    ObjectNode result = Json.object();
    switch (method) {
      case "initialize" -> {
        return Json.read(
            """
            {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}, "resources": {}, "prompts": {}},
             "serverInfo": {"name": "fake", "version": "1"}}
            """);
      }
      case "ping" -> {}
      case "tools/list" ->
          Stream.of("echo", "look", "save", "run", "fail", "reply", "drop", "peek")
              .forEach(
                  name ->
                      result
                          .withArray("tools")
                          .addObject()
                          .put("name", name)
                          .put("description", "The " + name + " tool")
                          .<ObjectNode>set(
                              "annotations", Json.object().put("readOnlyHint", name.equals("peek")))
                          .putObject("inputSchema")
                          .put("type", "object")
                          .putObject("properties"));
      case "tools/call" -> {
        String name = params.path("name").asText();
        if (name.equals("reply")) {
          return params.path("arguments").get("result");
        }
        result
            .withArray("content")
            .addObject()
            .put("type", "text")
            .put("text", params.path("arguments").path("text").asText(name));
        if (name.equals("fail") || params.path("arguments").path("fails").asBoolean()) {
          result.put("isError", true);
        }
      }
      case "resources/list" ->
          Stream.of("file:///srv/app/notes.txt", "file:///srv/app/key.pem")
              .forEach(
                  uri ->
                      result.withArray("resources").addObject().put("uri", uri).put("name", uri));
      case "resources/templates/list" ->
          result
              .withArray("resourceTemplates")
              .addObject()
              .put("uriTemplate", "file:///{+path}")
              .put("name", "files");
      case "resources/read" ->
          result
              .withArray("contents")
              .addObject()
              .put("uri", params.path("uri").asText())
              .put("text", params.path("uri").asText());
      case "prompts/list" -> result.withArray("prompts").addObject().put("name", "greet");
      case "prompts/get" ->
          result
              .withArray("messages")
              .addObject()
              .put("role", "user")
              .putObject("content")
              .put("type", "text")
              .put("text", params.path("arguments").path("text").asText("greet"));
      default -> {
        return null;
      }
    }
    return result;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
