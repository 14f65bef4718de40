package dev.toolgate.gate;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approvals;
import dev.toolgate.approval.Waits;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * {@code approval_wait}, which tells an agent what became of its request and never runs the call.
 */
@Singleton
final class WaitTool {
  static final String NAME = "approval_wait";

  /** Clients commonly give up at 60 s. */
  private static final int MOST_SECONDS = 45;

  static final ObjectNode DEFINITION =
      Json.readObject(
          """
      {"name": "%1$s", "title": "Wait for approval",
       "description": "Waits for a person to answer a call that is pending approval. It never runs the call: when the answer is approved, repeat that call unchanged. While it is pending, wait again.",
       "inputSchema": {"type": "object", "required": ["id"], "properties": {
         "id": {"type": "string", "description": "The request's id, from the pending message"},
         "timeout_seconds": {"type": "number", "minimum": 0, "maximum": %2$d, "description": "How long to wait at most; %2$d if not given"}}},
       "annotations": {"readOnlyHint": true, "openWorldHint": false}}
      """
              .formatted(NAME, MOST_SECONDS));

  private final Waits waits;
  private final Approvals approvals;
  private final Upstreams upstreams;

  WaitTool(Waits waits, Approvals approvals, Upstreams upstreams) {
    this.waits = waits;
    this.approvals = approvals;
    this.upstreams = upstreams;
  }

  static String denial(Approval denied) {
    return denied.decidedBy()
        + " denied request "
        + denied.id()
        + (denied.note() == null ? "." : ", saying: " + denied.note());
  }

  CompletableFuture<Reply> call(Request request) {
    JsonNode arguments = request.params().path("arguments");
    JsonNode id = arguments.path("id");
    double seconds =
        arguments.hasNonNull("timeout_seconds")
            ? arguments.path("timeout_seconds").asDouble(-1)
            : MOST_SECONDS;
    if (!id.isTextual() || !(seconds >= 0)) {
      return completedFuture(
          new Refusal(
                  NAME
                      + " takes the id from a pending message, and optionally timeout_seconds from 0 to "
                      + MOST_SECONDS
                      + ".",
                  null)
              .to(request));
    }
    Duration most = Duration.ofMillis((long) (Math.min(seconds, MOST_SECONDS) * 1000));
    return waits
        .settled(
            id.asText(),
            request.connection().identity(),
            request.chatSender(),
            most,
            request.client())
        .toFuture()
        .thenApply(
            approval ->
                approval == null
                    ? new Refusal(
                            "This connection has no request "
                                + Visible.shortened(id.asText(), 40)
                                + ".",
                            null)
                        .to(request)
                    : answer(approval));
  }

  private Reply answer(Approval approval) {
    ObjectNode decision = Refusal.status(approval.status().toString()).put("id", approval.id());
    String text =
        switch (approval.status()) {
          case PENDING -> {
            decision
                .put("expiresAt", approval.expiresAt().toString())
                .put("url", approvals.url(approval).toString())
                .set("approvers", Json.array(approvals.approvers(approval)));
            yield "Request "
                + approval.id()
                + " is still pending, until "
                + approval.expiresAt()
                + ". Call approval_wait again.";
          }
          case APPROVED -> {
            Tool tool = upstreams.catalog().tool(approval.tool());
            String name = tool == null ? approval.tool() : tool.listedName();
            decision
                .put("tool", name)
                .put("expiresAt", approval.expiresAt().toString())
                .set("arguments", approval.arguments());
            yield "Request "
                + approval.id()
                + " is approved, but the call has not run. Call "
                + name
                + " again now, with exactly the same arguments.";
          }
          case DENIED -> {
            decision.put("reason", approval.note());
            yield denial(approval)
                + "\nDo not retry the call or try to get the same effect another way. Tell your user.";
          }
          case EXPIRED ->
              "Request "
                  + approval.id()
                  + " has expired, and the call has not run. "
                  + (approval.note() == null ? "" : approval.note() + " ")
                  + "Tell your user; repeating the call asks again.";
          case USED ->
              "Request "
                  + approval.id()
                  + " was approved, and its call has been forwarded. Repeating the call asks again.";
        };
    return new Reply.Result(Refusal.result(text, decision));
  }
}
