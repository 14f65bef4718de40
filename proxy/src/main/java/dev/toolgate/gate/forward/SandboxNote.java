package dev.toolgate.gate.forward;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolgate.gate.authorize.Clearance;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.sandbox.Confinement;
import dev.toolgate.upstream.Outcome;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.stream.Collectors;

/**
 * Tells an agent that the sandbox is why its command failed, so that it does not try one way after
 * another.
 */
final class SandboxNote {
  private SandboxNote() {}

  static Outcome added(Outcome outcome, Clearance clearance, Confinement confinement, long began) {
    if (!(outcome instanceof Outcome.Answered answered
        && answered.reply() instanceof Reply.Result reply
        && reply.result().get("content") instanceof ArrayNode content)) {
      return outcome;
    }
    String refusal =
        confinement.refusal(
            content
                .valueStream()
                .map(block -> block.path("text").asText())
                .collect(Collectors.joining("\n")),
            began);
    if (refusal == null) {
      return outcome;
    }
    boolean escapable =
        clearance.evaluation().sandboxed()
            && clearance.call().policy().policy().spec().sandbox().escapable();
    String advice =
        escapable
            ? "If the command needs that, call it again with unsandboxed: true, which a person must approve."
            : "No command may leave it, so change a settings file with a file tool, or tell your user what you need.";
    JsonNode note =
        SdkMessages.tree(
            McpSchema.TextContent.builder("[Toolgate] " + refusal + " " + advice).build());
    return new Outcome.Answered(
        new Reply.Result(
            Json.shallowCopy(reply.result())
                .set("content", Json.array().addAll(content).add(note))));
  }
}
