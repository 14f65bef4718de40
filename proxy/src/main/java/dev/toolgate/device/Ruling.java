package dev.toolgate.device;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.protocol.Reply;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import java.util.function.UnaryOperator;

/** What becomes of one request. */
sealed interface Ruling {
  /** It goes to the server, and its result through the filter. */
  record Pass(UnaryOperator<ObjectNode> filter) implements Ruling {}

  /** It is answered here; {@code why} is for the local log, and may say more than the reply. */
  record Refuse(Reply reply, String why) implements Ruling {}

  static Ruling invalid(int code, String message) {
    return new Refuse(Reply.failure(code, message), message);
  }

  /** In the gateway's own words. */
  static Ruling denied(Finding denial, ToolKind kind, String method, JsonNode params) {
    Refusal refusal = Refusal.of(denial.ofCeiling(), kind);
    Reply reply = refusal.to(method, params);
    if (reply instanceof Reply.Result answer
        && params.path("_meta").has(MetaKeys.PROTOCOL_VERSION)) {
      answer.result().put("resultType", "complete");
    }
    return new Refuse(reply, denial.rule() + ": " + denial.reason());
  }
}
