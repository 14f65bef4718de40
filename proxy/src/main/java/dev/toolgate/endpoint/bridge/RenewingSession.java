package dev.toolgate.endpoint.bridge;

import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static io.modelcontextprotocol.spec.HttpHeaders.MCP_SESSION_ID;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_LOGGING_SET_LEVEL;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_NOTIFICATION_INITIALIZED;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_RESOURCES_SUBSCRIBE;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_RESOURCES_UNSUBSCRIBE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.protocol.Rpc;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's session for a client that began with {@code initialize}. A stdio client cannot be
 * told that its session is gone, so a new one is opened and given the same settings.
 */
final class RenewingSession {
  private static final String OWN_ID = "toolgate-stdio";
  private static final long PAUSE_MILLIS = 1000;

  private record Opened(JsonNode response, Map<String, String> headers) {}

  private final GatewayClient gateway;
  private final BridgeOutput output;
  private final Map<String, JsonNode> settings = new LinkedHashMap<>();
  private @Nullable JsonNode hello;
  private volatile Map<String, String> headers = Map.of();
  private volatile boolean ended;

  RenewingSession(GatewayClient gateway, BridgeOutput output) {
    this.gateway = gateway;
    this.output = output;
  }

  /** Returns the gateway's response. */
  synchronized JsonNode initialize(JsonNode request) throws IOException, InterruptedException {
    Opened opened = open(request);
    headers = opened.headers();
    if (hello == null) {
      Threads.start("stdio-notices", this::listen);
    }
    hello = request;
    settings.clear();
    return opened.response();
  }

  GatewayResponse post(byte[] message) throws IOException, InterruptedException {
    Map<String, String> used = headers;
    GatewayResponse answer = gateway.post(used, message);
    return answer.refusedWith(404) && renew(used) ? gateway.post(headers, message) : answer;
  }

  /** Notes a request that has succeeded, if its effect lasts. */
  void remember(JsonNode request) {
    String uri = request.path("params").path("uri").asText();
    switch (request.path("method").asText()) {
      case METHOD_LOGGING_SET_LEVEL -> set("level", request);
      case METHOD_RESOURCES_SUBSCRIBE -> set("uri " + uri, request);
      case METHOD_RESOURCES_UNSUBSCRIBE -> set("uri " + uri, null);
      default -> {}
    }
  }

  void end() throws InterruptedException {
    ended = true;
    try {
      if (!headers.isEmpty()) {
        gateway.delete(headers);
      }
    } catch (IOException unreachable) {
      // The session will expire.
    }
  }

  private synchronized void set(String key, @Nullable JsonNode request) {
    settings.compute(key, (unused, old) -> request);
  }

  private Opened open(JsonNode request) throws IOException, InterruptedException {
    try (GatewayResponse answer = gateway.post(Map.of(), request)) {
      JsonNode response = answer.next();
      String id = answer.session();
      if (response == null || id == null) {
        throw new GatewayClient.NotSent(
            "The server at TOOLGATE_URL opened no session: is it Toolgate?");
      }
      String revision = response.path("result").path("protocolVersion").asText();
      return new Opened(response, Map.of(MCP_SESSION_ID, id, MCP_PROTOCOL_VERSION, revision));
    }
  }

  /** Returns whether there is now another session than the one that was lost. */
  private synchronized boolean renew(Map<String, String> lost)
      throws IOException, InterruptedException {
    if (hello == null || ended) {
      return false;
    }
    if (lost.equals(headers)) {
      Map<String, String> fresh = open(hello).headers();
      gateway.post(fresh, Rpc.notification(METHOD_NOTIFICATION_INITIALIZED, null)).close();
      for (JsonNode setting : settings.values()) {
        ObjectNode params = setting.withObjectProperty("params");
        gateway.post(fresh, Rpc.request(OWN_ID, setting.path("method").asText(), params)).close();
      }
      headers = fresh;
      for (ListKind list : ListKind.ALL) {
        output.write(Rpc.notification(list.notification(), null));
      }
    }
    return true;
  }

  private void listen() {
    try {
      while (!ended) {
        try {
          relayNotices();
        } catch (IOException away) {
          // The client learns that the gateway is away from its next request.
        }
        Thread.sleep(PAUSE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void relayNotices() throws IOException, InterruptedException {
    Map<String, String> used = headers;
    try (GatewayResponse stream = gateway.get(used)) {
      if (stream.refusedWith(404)) {
        renew(used);
      } else if (!stream.refused()) {
        stream.closeWhenSilent();
        for (JsonNode notice = stream.next(); notice != null; notice = stream.next()) {
          output.write(notice);
        }
      }
    }
  }
}
