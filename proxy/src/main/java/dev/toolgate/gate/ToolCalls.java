package dev.toolgate.gate;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Escalations;
import dev.toolgate.approval.Escalations.Conduct;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.protocol.Reply;
import dev.toolgate.telemetry.Metrics;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes a tool call through the stages and, if all let it pass, to its server. */
@Singleton
final class ToolCalls {
  private final Metrics metrics;
  private final List<Stage> stages;
  private final Upstreams upstreams;
  private final Reach reach;
  private final RateLimits rateLimits;
  private final Continuations continuations;
  private final Forwarder forwarder;
  private final Escalations escalations;

  ToolCalls(
      AccessStage access,
      FirewallStage firewall,
      GuardianStage guardian,
      ApprovalStage approval,
      Upstreams upstreams,
      Reach reach,
      RateLimits rateLimits,
      Continuations continuations,
      Forwarder forwarder,
      Escalations escalations,
      Metrics metrics) {
    this.metrics = metrics;
    stages = List.of(access, firewall, guardian, approval);
    this.upstreams = upstreams;
    this.reach = reach;
    this.rateLimits = rateLimits;
    this.continuations = continuations;
    this.forwarder = forwarder;
    this.escalations = escalations;
  }

  CompletableFuture<Reply> call(Request request) {
    String name = request.params().path("name").textValue();
    JsonNode arguments = request.params().path("arguments");
    if (name == null
        || !(arguments.isObject() || arguments.isMissingNode() || arguments.isNull())) {
      return completedFuture(
          Params.invalid(
              "tools/call takes a name, which is a string, and arguments, which are an object."));
    }
    Tool tool = upstreams.catalog().tool(name);
    ToolCall call =
        tool == null
            ? null
            : new ToolCall(
                request, tool, arguments instanceof ObjectNode object ? object : Json.object());
    if (call == null || !reach.admits(call.attempt)) {
      return completedFuture(Params.invalid("Unknown tool: " + Visible.shortened(name, 200)));
    }
    if (request.state() != null) {
      call.continues = continuations.open(request.state(), binding(call));
      if (call.continues == null) {
        return completedFuture(Continuations.invalid());
      }
    }
    return from(0, call);
  }

  private CompletableFuture<Reply> from(int first, ToolCall call) {
    for (int i = first; i < stages.size(); i++) {
      Stage stage = stages.get(i);
      CompletableFuture<@Nullable Refusal> answer = stage.check(call);
      if (!answer.isDone() || answer.join() != null) {
        int next = i + 1;
        return answer.thenComposeAsync(
            refusal -> refusal == null ? from(next, call) : refused(call, stage, refusal),
            call.request.client().executor());
      }
    }
    return forward(call);
  }

  private CompletableFuture<Reply> refused(ToolCall call, Stage stage, Refusal refusal) {
    metrics.verdict(stage.name(), refusal.status());
    if (call.counted) {
      rateLimits.giveBack(call.request.connection());
    }
    return noted(call, refusal.isDenial() ? misconduct(call) : null, refusal.to(call.request));
  }

  /**
   * A call that the access stage denies never meets the firewall, but is an attempt all the same.
   */
  private static Conduct misconduct(ToolCall call) {
    return call.policy().escalation() != null && call.inspection().touchesManualPath()
        ? Conduct.TRESPASS
        : Conduct.FAILURE;
  }

  private CompletableFuture<Reply> forward(ToolCall call) {
    ObjectNode grounds = Json.object();
    if (call.confirmed) {
      grounds.put("confirmedByAgent", true);
    }
    if (call.liftedBy != null) {
      grounds.put("allowedBy", call.liftedBy);
    }
    Passed passed =
        new Passed(
            call.attempt,
            call.outgoing(),
            call.tool,
            call.approval,
            call.continues,
            grounds,
            () -> binding(call),
            result -> withoutHidden(call, result));
    CompletableFuture<Reply> reply = forwarder.forward(passed, () -> again(call));
    return call.policy().escalation() == null
        ? reply
        : reply.thenCompose(answer -> noted(call, conduct(call, answer), answer));
  }

  /** Another repeat of the call used the approval first, so this one needs its own. */
  private CompletableFuture<Reply> again(ToolCall call) {
    if (call.continues != null) {
      return completedFuture(Continuations.invalid());
    }
    call.approval = null;
    return from(stages.size() - 1, call);
  }

  private static String binding(ToolCall call) {
    Approval.Subject subject = call.subject();
    return subject.digest() + ' ' + subject.basis() + ' ' + subject.definition();
  }

  private static ObjectNode withoutHidden(ToolCall call, ObjectNode result) {
    ToolSpec spec = call.tool.spec();
    ObjectNode shown =
        spec.lists() && call.policy().policy().hidesAnything()
            ? spec.withoutHidden(call.arguments, result, call.inspection()::hides)
            : result;
    CeilingConfig ceiling = call.tool.server().ceiling();
    return ceiling == null ? shown : ceiling.withoutHidden(call.judged(), shown);
  }

  /** Null for what says nothing of the agent: a command's non-zero exit, or a server's trouble. */
  private static @Nullable Conduct conduct(ToolCall call, Reply reply) {
    if (!(reply instanceof Reply.Result answer)) {
      return null;
    }
    if (!answer.result().path("isError").booleanValue()) {
      return Conduct.SUCCESS;
    }
    JsonNode decision = answer.result().path("_meta").path(Refusal.META);
    boolean failed =
        decision.isMissingNode()
            ? !call.runsCommands()
            : decision.path("status").asText().equals("denied");
    return failed ? Conduct.FAILURE : null;
  }

  // The reply waits, so that the agent's next call meets the level that this one has earned.
  private CompletableFuture<Reply> noted(ToolCall call, @Nullable Conduct conduct, Reply reply) {
    return conduct == null
        ? completedFuture(reply)
        : escalations
            .note(call.request.connection(), conduct)
            .toFuture()
            .handle((done, error) -> reply);
  }
}
