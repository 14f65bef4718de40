package dev.toolgate.gate;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approvals;
import dev.toolgate.approval.Waits;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.call.Request;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import reactor.core.publisher.Mono;

/**
 * {@code approval_wait}, which tells an agent what became of its request and never runs the call.
 */
@Singleton
final class WaitTool {
  static final String NAME = "approval_wait";

  /** Clients commonly give up at 60 s. */
  private static final int MOST_SECONDS = 45;

  static final ObjectNode DEFINITION =
      SdkMessages.tree(
          McpSchema.Tool.builder(NAME, inputSchema())
              .title("Wait for approval")
              .description(
                  "Waits for a person to answer a call that is pending approval. It never runs the call: when the answer is approved, repeat that call unchanged. While it is pending, wait again.")
              .annotations(
                  McpSchema.ToolAnnotations.builder()
                      .readOnlyHint(true)
                      .openWorldHint(false)
                      .build())
              .build());

  private final Waits waits;
  private final Approvals approvals;
  private final Upstreams upstreams;

  WaitTool(Waits waits, Approvals approvals, Upstreams upstreams) {
    this.waits = waits;
    this.approvals = approvals;
    this.upstreams = upstreams;
  }

  private static Map<String, Object> inputSchema() {
    ObjectNode properties = Json.object();
    properties
        .putObject("id")
        .put("type", "string")
        .put("description", "The request's id, from the pending message");
    properties
        .putObject("timeout_seconds")
        .put("type", "number")
        .put("minimum", 0)
        .put("maximum", MOST_SECONDS)
        .put("description", "How long to wait at most; " + MOST_SECONDS + " if not given");
    return new TreeMap<>(
        Map.of("type", "object", "required", List.of("id"), "properties", properties));
  }

  Mono<GateResult> call(Request request) {
    JsonNode arguments = request.params().path("arguments");
    JsonNode id = arguments.path("id");
    double seconds =
        arguments.hasNonNull("timeout_seconds")
            ? arguments.path("timeout_seconds").asDouble(-1)
            : MOST_SECONDS;
    if (!id.isTextual() || !(seconds >= 0)) {
      return Mono.just(
          error(
              NAME
                  + " takes the id from a pending message, and optionally timeout_seconds from 0 to "
                  + MOST_SECONDS
                  + "."));
    }
    Duration most = Duration.ofMillis((long) (Math.min(seconds, MOST_SECONDS) * 1000));
    return waits
        .settled(
            id.asText(),
            request.connection().identity(),
            request.chatSender(),
            most,
            request.client())
        .map(this::answer)
        .switchIfEmpty(
            Mono.fromSupplier(
                () ->
                    error(
                        "This connection has no request "
                            + Visible.shortened(id.asText(), 40)
                            + ".")));
  }

  private GateResult answer(Approval approval) {
    String request = "Request " + approval.id();
    Map<String, Object> details = new HashMap<>(Map.of("id", approval.id()));
    String text =
        switch (approval.status()) {
          case PENDING -> {
            details.put("expiresAt", approval.expiresAt().toString());
            details.put("url", approvals.url(approval).toString());
            details.put("approvers", approvals.approvers(approval));
            yield request
                + " is still pending, until "
                + approval.expiresAt()
                + ". Call approval_wait again.";
          }
          case APPROVED -> {
            Tool tool = upstreams.catalog().tool(approval.tool());
            String name = tool == null ? approval.tool() : tool.listedName();
            details.put("tool", name);
            details.put("expiresAt", approval.expiresAt().toString());
            details.put("arguments", approval.arguments());
            yield request
                + " is approved, but the call has not run. Call "
                + name
                + " again now, with exactly the same arguments.";
          }
          case DENIED -> {
            details.put("reason", requireNonNullElse(approval.note(), NullNode.getInstance()));
            yield approval.refusal()
                + "\nDo not retry the call or try to get the same effect another way. Tell your user.";
          }
          case EXPIRED ->
              request
                  + " has expired, and the call has not run. "
                  + (approval.note() == null ? "" : approval.note() + " ")
                  + "Tell your user; repeating the call asks again.";
          case USED ->
              request
                  + " was approved, and its call has been forwarded. Repeating the call asks again.";
        };
    return answer(
        Refusal.result(text).meta(Refusal.decision(approval.status().toString(), details)));
  }

  private static GateResult error(String text) {
    return answer(Refusal.result(text).isError(true));
  }

  private static GateResult answer(McpSchema.CallToolResult.Builder result) {
    return new GateResult.Answer(new Reply.Result(SdkMessages.tree(result.build())));
  }
}
