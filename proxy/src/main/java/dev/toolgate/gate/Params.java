package dev.toolgate.gate;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_PARAMS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's parameters on their way upstream. */
final class Params {
  private static final List<String> JUDGED = List.of("name", "arguments", "uri", "ref", "_meta");
  private static final String OURS = "dev.toolgate/";

  private Params() {}

  /** A key that a server which ignores case, as Go's JSON does, would take for a judged one. */
  static @Nullable String lookalike(ObjectNode params) {
    for (Map.Entry<String, JsonNode> member : params.properties()) {
      for (String judged : JUDGED) {
        if (member.getKey().equalsIgnoreCase(judged) && !member.getKey().equals(judged)) {
          return member.getKey();
        }
      }
    }
    return null;
  }

  /** A copy to send: without Toolgate's own {@code _meta} keys, and without asking for a task. */
  static ObjectNode outgoing(ObjectNode params) {
    ObjectNode copy = Json.shallowCopy(params);
    copy.remove("task");
    if (params.get("_meta") instanceof ObjectNode meta) {
      ObjectNode kept = copy.putObject("_meta").setAll(meta);
      kept.properties().removeIf(member -> member.getKey().startsWith(OURS));
    }
    return copy;
  }

  /** What makes two requests the same one: who makes it, and all that it says but {@code _meta}. */
  static String digest(Request request, String server, ObjectNode outgoing) {
    ArrayNode parts =
        Json.array()
            .add(request.connection().identity())
            .add(request.chatSender())
            .add(server)
            .add(request.method());
    return Json.digest(parts.add(Json.shallowCopy(outgoing).<ObjectNode>without("_meta")));
  }

  static Reply invalid(String message) {
    return Reply.failure(INVALID_PARAMS, message);
  }
}
