package dev.toolgate.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import org.jspecify.annotations.Nullable;

/** JSON-RPC envelopes. */
public final class Rpc {
  private Rpc() {}

  public static ObjectNode notification(String method, @Nullable ObjectNode params) {
    ObjectNode message = Json.object().put("jsonrpc", "2.0").put("method", method);
    return params == null ? message : message.set("params", params);
  }

  public static ObjectNode request(String id, String method, @Nullable ObjectNode params) {
    return notification(method, params).put("id", id);
  }

  /** The id is null where the request's could not be read. The reply is a result or a failure. */
  public static ObjectNode response(@Nullable JsonNode id, Reply reply) {
    ObjectNode message = Json.object().put("jsonrpc", "2.0").set("id", id);
    return reply instanceof Reply.Result done
        ? message.set("result", done.result())
        : message.set("error", ((Reply.Failure) reply).error());
  }

  /** What a response says. */
  public static Reply reply(JsonNode response) {
    if (response.get("error") instanceof ObjectNode error) {
      return new Reply.Failure(error);
    }
    return response.get("result") instanceof ObjectNode result
        ? new Reply.Result(result)
        : Reply.failure(Protocol.INVALID_REQUEST, "The response has no result object");
  }

  /** Every revision that a client may use, newest first. */
  public static ArrayNode revisions() {
    return Json.array(Protocol.WITH_SESSIONS).insert(0, Protocol.STATELESS);
  }

  public static Reply emptyResult() {
    return new Reply.Result(Json.object());
  }

  /** The error code of a failure, and 0 for any other reply. */
  public static int code(Reply reply) {
    return reply instanceof Reply.Failure failure ? failure.error().path("code").asInt() : 0;
  }

  /** A copy of params or a result whose {@code _meta} has one more member. */
  public static ObjectNode withMeta(ObjectNode object, String key, JsonNode value) {
    ObjectNode meta =
        object.get("_meta") instanceof ObjectNode old ? Json.shallowCopy(old) : Json.object();
    return Json.shallowCopy(object).set("_meta", meta.set(key, value));
  }
}
