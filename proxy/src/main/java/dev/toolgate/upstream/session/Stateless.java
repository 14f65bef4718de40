package dev.toolgate.upstream.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.MirroredHeaders;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Resume;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds to a request, and takes from an answer, what only revision 2026-07-28 has. */
final class Stateless {
  private Stateless() {}

  /** With no client, the request is the gateway's own. */
  static ObjectNode params(
      ObjectNode neutral,
      RelayedFeatures relay,
      @Nullable Downstream client,
      @Nullable Resume resume) {
    ObjectNode params = Json.shallowCopy(neutral);
    ObjectNode meta = ownMeta(params);
    meta.put(Protocol.META_VERSION, Protocol.STATELESS);
    meta.set(Protocol.META_CLIENT, Protocol.implementation());
    meta.set(
        Protocol.META_CAPABILITIES,
        client == null ? relay.utmost() : relay.narrow(client.capabilities()));
    if (client != null && client.logLevel() != null) {
      meta.put(Protocol.META_LOG_LEVEL, client.logLevel());
    }
    if (resume != null && resume.responses() != null) {
      params.set("inputResponses", resume.responses());
    }
    if (resume != null && resume.state() != null) {
      params.put("requestState", resume.state());
    }
    return params;
  }

  /** Gives the parameters a {@code _meta} that they share with nothing, and returns it. */
  static ObjectNode ownMeta(ObjectNode params) {
    ObjectNode meta =
        params.get("_meta") instanceof ObjectNode shared ? Json.shallowCopy(shared) : Json.object();
    params.set("_meta", meta);
    return meta;
  }

  static Map<String, String> headers(String method, ObjectNode params, @Nullable Tool tool) {
    Map<String, String> headers =
        new HashMap<>(MirroredHeaders.of(method, params, tool == null ? null : tool.listed()));
    headers.put(Protocol.VERSION_HEADER, Protocol.STATELESS);
    return headers;
  }

  /** Changes the result in place. */
  static Reply reply(String method, ObjectNode result, RelayedFeatures relay) {
    JsonNode type = result.remove("resultType");
    dropMeta(result, Protocol.META_SERVER);
    if (method.equals(McpSchema.METHOD_RESOURCES_READ)) {
      result.remove(List.of("ttlMs", "cacheScope"));
    }
    if (type == null || type.asText().equals("complete")) {
      return new Reply.Result(result);
    }
    if (!type.asText().equals("input_required")) {
      return Reply.failure(
          Protocol.INTERNAL_ERROR,
          "The server gave a result of the unknown type " + Visible.shortened(type.asText(), 60));
    }
    ObjectNode requests =
        result.remove("inputRequests") instanceof ObjectNode given ? given : Json.object();
    for (JsonNode request : requests) {
      String refusal = relay.refusal(request.path("method").asText());
      if (refusal != null) {
        return Reply.failure(
            Protocol.INTERNAL_ERROR, "The server needs input that it cannot get: " + refusal);
      }
    }
    String state = result.path("requestState").textValue();
    result.remove("requestState");
    return new Reply.InputNeeded(requests, state, result);
  }

  /** Whether an error is about how the gateway spoke, so that it would mislead a client. */
  static boolean rejectsEnvelope(JsonNode error) {
    int code = error.path("code").asInt();
    return code == Protocol.HEADER_MISMATCH || code == Protocol.UNSUPPORTED_VERSION;
  }

  static void dropMeta(ObjectNode holder, String key) {
    if (holder.get("_meta") instanceof ObjectNode meta
        && meta.remove(key) != null
        && meta.isEmpty()) {
      holder.remove("_meta");
    }
  }
}
