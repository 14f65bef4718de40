package dev.toolgate.gate.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.protocol.Reply;
import io.modelcontextprotocol.spec.McpSchema;

/** How a request ends: with an answer, or with Toolgate's refusal in its place. */
public sealed interface GateResult permits Refusal, GateResult.Answer {
  /** What the client is sent. */
  Reply to(String method, JsonNode params);

  /** A server's screened reply, one of Toolgate's own lists, or a protocol error. */
  record Answer(Reply reply) implements GateResult {
    @Override
    public Reply to(String method, JsonNode params) {
      return reply;
    }
  }

  static GateResult invalid(String message) {
    return new Answer(Reply.failure(McpSchema.ErrorCodes.INVALID_PARAMS, message));
  }
}
