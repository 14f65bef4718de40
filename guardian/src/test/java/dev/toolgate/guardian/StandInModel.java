package dev.toolgate.guardian;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Both model APIs as their references describe them: it refuses a request that they would. */
final class StandInModel implements AutoCloseable {
  static final String KEY = "the-api-key";

  record Reply(int status, String body, Map<String, String> headers) {}

  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  final Queue<Reply> script = new ConcurrentLinkedQueue<>();

  /** Replies wait for this. */
  volatile CompletableFuture<Boolean> open = CompletableFuture.completedFuture(true);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  StandInModel() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
    server.createContext("/v1/chat/completions", exchange -> serve("openai", exchange));
    server.createContext("/v1/messages", exchange -> serve("anthropic", exchange));
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1/";
  }

  static Reply says(String provider, String content) {
    return stops(provider, provider.equals("openai") ? "stop" : "end_turn", content);
  }

  static Reply stops(String provider, String reason, String content) {
    String body =
        provider.equals("openai")
            ? "{'choices':[{'finish_reason':'%s','message':{'content':%s,'refusal':null}}]}"
            : "{'stop_reason':'%s','content':[{'type':'thinking'},{'type':'text','text':%s}]}";
    return new Reply(
        200, body.replace('\'', '"').formatted(reason, TextNode.valueOf(content)), Map.of());
  }

  static Reply error(int status, String code, String message, Map<String, String> headers) {
    String body = "{\"error\":{\"type\":\"%s\",\"code\":\"%s\",\"message\":\"%s\"}}";
    return new Reply(status, body.formatted(code, code, message), headers);
  }

  static String rating(String risk) {
    return "{\"risk\":\"" + risk + "\",\"reason\":\"Rated " + risk + ".\"}";
  }

  private void serve(String provider, HttpExchange exchange) throws IOException {
    JsonNode request =
        ModelAnswer.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    requests.add(request);
    open.join();
    Reply reply = answer(provider, exchange, request);
    reply.headers().forEach(exchange.getResponseHeaders()::add);
    byte[] body = reply.body().getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(reply.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Reply answer(String provider, HttpExchange exchange, JsonNode request) {
    var headers = exchange.getRequestHeaders();
    boolean openAi = provider.equals("openai");
    String key = headers.getFirst(openAi ? "Authorization" : "x-api-key");
    if (!(openAi ? "Bearer " + KEY : KEY).equals(key)) {
      return error(401, "authentication_error", "Incorrect API key: " + key, Map.of());
    }
    JsonNode schema =
        request.at(openAi ? "/response_format/json_schema/schema" : "/output_config/format/schema");
    boolean valid =
        "application/json".equals(headers.getFirst("Content-Type"))
            && request.has("model")
            && (schema.isMissingNode()
                || (!schema.path("additionalProperties").asBoolean(true)
                    && schema.path("required").size() == schema.path("properties").size()))
            && (openAi
                || (headers.containsKey("anthropic-version")
                    && request.has("max_tokens")
                    && request.at("/messages/0/role").asText().equals("user")));
    if (!valid) {
      return error(400, "invalid_request_error", "Invalid request", Map.of());
    }
    Reply scripted = script.poll();
    return scripted == null ? says(provider, rating("low")) : scripted;
  }

  @Override
  public void close() {
    open.complete(true);
    server.stop(0);
    threads.shutdown();
  }
}
