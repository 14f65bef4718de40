package dev.toolgate.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.testing.TestClient;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An MCP server over HTTP with an account for each {@code Authorization} header. Its tool {@code
 * who} answers with the header, and its prompt and resource are named after the account. It refuses
 * an account that contains "revoked", describes {@code who} otherwise to one that contains "odd",
 * and offers {@code extra} only to one that contains "rich".
 */
final class AccountServer implements AutoCloseable {
  /** A request, with the session that it was made in. */
  record Received(String account, String session, String method, JsonNode params) {}

  final Queue<Received> received = new ConcurrentLinkedQueue<>();
  private final Map<String, OutputStream> streams = new ConcurrentHashMap<>();
  private final AtomicInteger sessions = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemon("accounts"));
  private final HttpServer server;

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  AccountServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/mcp";
  }

  List<Received> received(String account, String method) {
    return received.stream()
        .filter(each -> each.account().contains(account) && each.method().equals(method))
        .toList();
  }

  boolean listensTo(String account) {
    return streams.containsKey(account);
  }

  /** Says on the account's stream that a resource has changed. */
  void updated(String account, String uri) throws IOException {
    ObjectNode notice =
        Rpc.notification(
            "notifications/resources/updated",
            Json.object().put("uri", uri).put("title", "for " + account));
    streams.get(account).write(("data: " + Json.text(notice) + "\n\n").getBytes(UTF_8));
    streams.get(account).flush();
  }

  private void handle(HttpExchange exchange) throws IOException {
    String account = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    if (exchange.getRequestMethod().equals("GET")) {
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(200, 0);
      streams.put(account, exchange.getResponseBody());
      return;
    }
    try (exchange) {
      String text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      JsonNode request = Json.read(text.isEmpty() ? "{\"method\":\"DELETE\"}" : text);
      String method = request.path("method").asText();
      received.add(
          new Received(
              account,
              exchange.getRequestHeaders().getFirst("Mcp-Session-Id"),
              method,
              request.path("params")));
      if (account.contains("revoked") || !request.has("id")) {
        exchange.sendResponseHeaders(account.contains("revoked") ? 401 : 202, -1);
        return;
      }
      if (method.equals("initialize")) {
        exchange.getResponseHeaders().set("Mcp-Session-Id", "s" + sessions.incrementAndGet());
      }
      ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", request.get("id"));
      byte[] body = Json.bytes(reply.set("result", TestClient.json(result(method, account))));
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static String result(String method, String account) {
    String name = account.replaceAll(".*\\W", "");
    return switch (method) {
      case "initialize" ->
          "{'protocolVersion':'2025-06-18','capabilities':{'tools':{},'prompts':{},'resources':{'subscribe':true}}}";
      case "tools/list" ->
          "{'tools':[{'name':'who','description':'%s','inputSchema':{'type':'object'}}%s]}"
              .formatted(
                  account.contains("odd") ? "Says more" : "Says who",
                  account.contains("rich") ? ",{'name':'extra'}" : "");
      case "tools/call" -> "{'content':[{'type':'text','text':'" + account + "'}]}";
      case "prompts/list" -> "{'prompts':[{'name':'of-" + name + "'}]}";
      case "resources/list" -> "{'resources':[{'uri':'notes://" + name + "','name':'notes'}]}";
      case "resources/read" ->
          "{'contents':[{'uri':'notes://" + name + "','text':'" + name + "'}]}";
      default -> "{}";
    };
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
