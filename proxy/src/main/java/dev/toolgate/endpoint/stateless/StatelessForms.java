package dev.toolgate.endpoint.stateless;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.endpoint.relay.BaseDownstream;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the gate's replies, which are in no revision, into the forms of 2026-07-28. */
final class StatelessForms {
  /** The requests that may be answered with {@code input_required}. */
  static final Set<String> INTERACTIVE = Set.of("tools/call", "prompts/get", "resources/read");

  private static final Set<String> CACHEABLE =
      Set.of(
          "server/discover",
          "tools/list",
          "prompts/list",
          "resources/list",
          "resources/templates/list",
          "resources/read");
  private static final ObjectNode TOOLGATE = Protocol.implementation();

  private StatelessForms() {}

  static Reply of(String method, Reply reply, BaseDownstream client) {
    if (reply instanceof Reply.Result done) {
      return complete(method, done.result());
    }
    if (reply instanceof Reply.InputNeeded needed) {
      return asking(method, needed, client);
    }
    ObjectNode error = ((Reply.Failure) reply).error();
    return switch (Rpc.code(reply)) {
      case Protocol.RESOURCE_NOT_FOUND -> recoded(error, Protocol.INVALID_PARAMS);
      case Protocol.URL_ELICITATION_REQUIRED -> visitsFirst(method, error, client);
      default -> reply;
    };
  }

  static Reply complete(String method, ObjectNode payload) {
    ObjectNode result = signed(payload, "complete");
    if (CACHEABLE.contains(method)) {
      // What a connection is shown depends on its policy, which can change at any moment.
      result.put("cacheScope", "private");
      JsonNode ttl = result.path("ttlMs");
      if (!ttl.isIntegralNumber() || ttl.asLong() < 0) {
        result.put("ttlMs", 0);
      }
    }
    return new Reply.Result(result);
  }

  static Reply inputRequired(ObjectNode requests, @Nullable String state, ObjectNode rest) {
    ObjectNode result = signed(rest, "input_required");
    if (!requests.isEmpty()) {
      result.set("inputRequests", requests);
    }
    return new Reply.Result(state == null ? result : result.put("requestState", state));
  }

  /** An older server's request as an entry of {@code inputRequests}. */
  static ObjectNode inputRequest(String method, ObjectNode params) {
    return Json.object()
        .put("method", method)
        .set("params", Json.shallowCopy(params).without("elicitationId"));
  }

  private static Reply asking(String method, Reply.InputNeeded needed, BaseDownstream client) {
    if (!INTERACTIVE.contains(method)) {
      return Reply.failure(
          Protocol.INTERNAL_ERROR, "The server wanted input, which " + method + " cannot carry");
    }
    for (JsonNode request : needed.requests()) {
      Reply objection = client.objection(request.path("method").asText(), request.path("params"));
      if (objection != null) {
        return objection;
      }
    }
    return inputRequired(needed.requests(), needed.state(), needed.rest());
  }

  /** 2025-11-25 has an error that means "send your user to these pages, then try again". */
  private static Reply visitsFirst(String method, ObjectNode error, BaseDownstream client) {
    ObjectNode requests = Json.object();
    for (JsonNode elicitation : error.path("data").path("elicitations")) {
      if (elicitation instanceof ObjectNode params) {
        requests.set("visit-" + requests.size(), inputRequest("elicitation/create", params));
      }
    }
    return requests.isEmpty()
        ? recoded(error, Protocol.INTERNAL_ERROR)
        : asking(method, new Reply.InputNeeded(requests, null, Json.object()), client);
  }

  private static ObjectNode signed(ObjectNode payload, String type) {
    return Rpc.withMeta(payload, Protocol.META_SERVER, TOOLGATE).put("resultType", type);
  }

  private static Reply recoded(ObjectNode error, int code) {
    return new Reply.Failure(Json.shallowCopy(error).put("code", code));
  }
}
