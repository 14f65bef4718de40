package dev.toolgate.upstream.session;

import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.HEADER_MISMATCH;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.MirroredHeaders;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Resume;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.McpSchema.ResultType;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds to a request, and takes from an answer, what only revision 2026-07-28 has. */
final class StatelessEnvelope {
  private static final ObjectNode TOOLGATE = SdkMessages.tree(Protocol.implementation());

  private StatelessEnvelope() {}

  /** With no client, the request is the gateway's own. */
  static ObjectNode params(
      String method,
      ObjectNode neutral,
      RelayedFeatures relay,
      @Nullable Downstream client,
      @Nullable Resume resume) {
    ObjectNode params = Json.shallowCopy(neutral);
    ObjectNode meta = ownMeta(params);
    meta.put(MetaKeys.PROTOCOL_VERSION, Protocol.STATELESS);
    meta.set(MetaKeys.CLIENT_INFO, TOOLGATE);
    meta.set(
        MetaKeys.CLIENT_CAPABILITIES,
        client == null
            ? SdkMessages.tree(relay.utmost())
            : relay.narrow(
                client.capabilities(),
                method.equals(McpSchema.METHOD_TOOLS_CALL) || method.startsWith("tasks/")));
    if (client != null && client.logLevel() != null) {
      meta.put(MetaKeys.LOG_LEVEL, client.logLevel());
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
    headers.put(MCP_PROTOCOL_VERSION, Protocol.STATELESS);
    return headers;
  }

  /** Changes the result in place. Only one that announces a task keeps its type. */
  static Reply reply(String method, ObjectNode result, RelayedFeatures relay) {
    JsonNode type = result.remove("resultType");
    dropMeta(result, MetaKeys.SERVER_INFO);
    if (method.equals(McpSchema.METHOD_RESOURCES_READ)) {
      result.remove(List.of("ttlMs", "cacheScope"));
    }
    if (type == null || type.asText().equals(ResultType.COMPLETE)) {
      return new Reply.Result(result);
    }
    if (type.asText().equals(ServerTask.RESULT_TYPE)
        && method.equals(McpSchema.METHOD_TOOLS_CALL)
        && result.path("taskId").isTextual()) {
      return new Reply.Result(result.set("resultType", type));
    }
    if (!type.asText().equals(ResultType.INPUT_REQUIRED)) {
      return Reply.failure(
          INTERNAL_ERROR,
          "The server gave a result of the unknown type " + Visible.shortened(type.asText(), 60));
    }
    ObjectNode requests = Json.objectOrEmpty(result.remove("inputRequests"));
    for (JsonNode request : requests) {
      String refusal = relay.refusal(request.path("method").asText());
      if (refusal != null) {
        return lacksInput(refusal);
      }
    }
    String state = result.path("requestState").textValue();
    result.remove("requestState");
    return new Reply.InputNeeded(requests, state, result);
  }

  /**
   * Whether an error is about the gateway's own headers or revision. Passing it on would mislead
   * the client.
   */
  static boolean rejectsEnvelope(JsonNode error) {
    int code = error.path("code").asInt();
    return code == HEADER_MISMATCH || code == UNSUPPORTED_PROTOCOL_VERSION;
  }

  static Reply.Failure lacksInput(String why) {
    return Reply.failure(INTERNAL_ERROR, "The server needs input that it cannot get: " + why);
  }

  static void dropMeta(ObjectNode holder, String key) {
    if (holder.get("_meta") instanceof ObjectNode meta
        && meta.remove(key) != null
        && meta.isEmpty()) {
      holder.remove("_meta");
    }
  }
}
