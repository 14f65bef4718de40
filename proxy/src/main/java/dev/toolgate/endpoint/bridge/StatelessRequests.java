package dev.toolgate.endpoint.bridge;

import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.HEADER_MISMATCH;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_TOOLS_CALL;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_TOOLS_LIST;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.protocol.MirroredHeaders;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.McpSchema.PaginatedRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Sends a stateless client's requests, adding the headers that HTTP requires and stdio lacks. */
final class StatelessRequests {
  private static final long PAUSE_MILLIS = 1000;

  private final GatewayClient gateway;
  private final BridgeOutput output;
  private final Map<String, JsonNode> tools = new ConcurrentHashMap<>();

  StatelessRequests(GatewayClient gateway, BridgeOutput output) {
    this.gateway = gateway;
    this.output = output;
  }

  static boolean isStateless(JsonNode message) {
    return message.path("params").path("_meta").has(MetaKeys.PROTOCOL_VERSION);
  }

  /** Which arguments a tool wants in headers is looked up when the gateway first misses one. */
  GatewayResponse post(JsonNode request, byte[] bytes) throws IOException, InterruptedException {
    GatewayResponse answer = gateway.post(headers(request), bytes);
    if (!answer.refusedWith(400) || answer.error().path("code").asInt() != HEADER_MISMATCH) {
      return answer;
    }
    Map<String, Object> meta = new LinkedHashMap<>();
    request.path("params").path("_meta").forEachEntry(meta::put);
    ObjectNode list =
        Rpc.request("toolgate-stdio", METHOD_TOOLS_LIST, new PaginatedRequest(null, meta));
    try (GatewayResponse listing = gateway.post(headers(list), list)) {
      for (JsonNode message = listing.next(); message != null; message = listing.next()) {
        message.path("result").path("tools").forEach(tool -> tools.put(nameIn(tool), tool));
      }
    }
    return gateway.post(headers(request), bytes);
  }

  /** Keeps a subscription going across the gateway's restarts, until it is refused or aborted. */
  void listen(InFlightMessage flight, JsonNode request, byte[] bytes)
      throws IOException, InterruptedException {
    boolean acknowledged = false;
    while (!flight.aborted()) {
      try (GatewayResponse stream = flight.reading(post(request, bytes))) {
        if (stream.refused() && (!acknowledged || stream.refusedWith(401))) {
          output.respond(request.get("id"), new Reply.Failure(stream.error()));
          return;
        }
        stream.closeWhenSilent();
        for (JsonNode message = stream.next(); message != null; message = stream.next()) {
          if (acknowledged && message.path("params").has("notifications")) {
            announceChanges(message.withObjectProperty("params"));
          } else if (message.has("method")) {
            acknowledged = true;
            output.write(message);
          }
        }
      } catch (IOException e) {
        if (!acknowledged) {
          throw e;
        }
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  /**
   * Announces a change of every subscribed list instead of a second acknowledgement, since anything
   * may have changed while the stream was down.
   */
  private void announceChanges(ObjectNode acknowledgement) {
    for (ListKind list : ListKind.ALL) {
      if (acknowledgement.path("notifications").path(list.filterKey()).booleanValue()) {
        output.write(
            Rpc.notification(
                list.notification(), Json.shallowCopy(acknowledgement).without("notifications")));
      }
    }
  }

  private Map<String, String> headers(JsonNode request) {
    String method = request.path("method").asText();
    JsonNode params = request.path("params");
    JsonNode tool = method.equals(METHOD_TOOLS_CALL) ? tools.get(nameIn(params)) : null;
    Map<String, String> headers = new HashMap<>(MirroredHeaders.of(method, params, tool));
    headers.put(
        MCP_PROTOCOL_VERSION, params.path("_meta").path(MetaKeys.PROTOCOL_VERSION).asText());
    return headers;
  }

  private static String nameIn(JsonNode object) {
    return object.path("name").asText();
  }
}
