package dev.toolgate.gate;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.approval.Allowances;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approvals;
import dev.toolgate.approval.DecidingHooks;
import dev.toolgate.approval.Requests;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Decision;
import dev.toolgate.policy.Inspection;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Holds a call until those who must agree have: a person, or for {@code confirm} the agent. */
@Singleton
final class ApprovalStage implements Stage {
  private final Asks asks;
  private final Requests requests;
  private final Approvals approvals;
  private final Allowances allowances;
  private final @Nullable DecidingHooks decider;
  private final RateLimits rateLimits;
  private final Denials denials;
  private final Audit audit;
  private final Database database;

  ApprovalStage(
      Asks asks,
      Requests requests,
      Approvals approvals,
      Allowances allowances,
      @Nullable DecidingHooks decider,
      RateLimits rateLimits,
      Denials denials,
      Audit audit,
      Database database) {
    this.asks = asks;
    this.requests = requests;
    this.approvals = approvals;
    this.allowances = allowances;
    this.decider = decider;
    this.rateLimits = rateLimits;
    this.denials = denials;
    this.audit = audit;
    this.database = database;
  }

  @Override
  public String name() {
    return "approval";
  }

  @Override
  public CompletableFuture<@Nullable Refusal> check(ToolCall call) {
    if (call.continues != null) {
      return PASS;
    }
    Decision decision = asks.decide(call);
    return switch (decision.verdict()) {
      case ALLOW, CONFIRM ->
          call.policy().escalation() == null
              ? Stage.stop(unconfirmed(call))
              : database.<Refusal>async(() -> unlessDenied(call)).toFuture();
      case APPROVE ->
          database
              .async(() -> ask(call, asks.draft(call, decision)))
              .toFuture()
              .<@Nullable Refusal>thenCompose(answer -> answer);
      case DENY ->
          Stage.stop(
              denials.deny(
                  call.attempt,
                  Event.Type.ACCESS_DENIED,
                  "approval",
                  decision.rule(),
                  decision.reason()));
    };
  }

  /** A person's no stands, though a promotion or a reset has since ended the need to ask. */
  private @Nullable Refusal unlessDenied(ToolCall call) {
    Approval earlier = requests.live(call.subject());
    return earlier != null && earlier.status() == Approval.Status.DENIED
        ? follow(call, earlier)
        : unconfirmed(call);
  }

  private CompletableFuture<@Nullable Refusal> ask(ToolCall call, Approval draft) {
    Approval earlier = requests.live(draft.subject());
    if (earlier != null) {
      return Stage.stop(follow(call, earlier));
    }
    call.liftedBy =
        draft.hard()
            ? null
            : allowances.covering(draft, call.policy(), call.tool.name(), call.inspection());
    if (call.liftedBy != null) {
      return Stage.stop(unconfirmed(call));
    }
    if (decider == null || !decider.active()) {
      return Stage.stop(hold(call, draft));
    }
    return decider
        .decide(approvals.item(draft))
        .toFuture()
        .exceptionally(error -> new DecidingHooks.Ruling(DecidingHooks.Choice.ASK, "", null))
        .<@Nullable Refusal>thenCompose(
            ruling -> database.<Refusal>async(() -> ruled(call, draft, ruling)).toFuture());
  }

  private @Nullable Refusal ruled(ToolCall call, Approval draft, DecidingHooks.Ruling ruling) {
    String hook = "hooks." + ruling.hook();
    if (ruling.choice() == DecidingHooks.Choice.DENY) {
      return denials.deny(
          call.attempt,
          Event.Type.PERMISSION_DENIED,
          "approval",
          hook,
          requireNonNullElse(ruling.reason(), "A hook denied it."));
    }
    if (ruling.choice() == DecidingHooks.Choice.ASK || draft.hard()) {
      return hold(call, draft);
    }
    call.liftedBy = hook;
    audit.note(
        call.attempt.event(
            Event.Type.PERMISSION_GRANTED,
            Json.object().put("by", hook).put("reason", ruling.reason())));
    return unconfirmed(call);
  }

  private @Nullable Refusal hold(ToolCall call, Approval draft) {
    Requests.Opened opened = requests.open(draft);
    if (opened instanceof Requests.Opened.Full full) {
      return rateLimits.refuse(
          call.attempt,
          "pending",
          "The limit of "
              + full.limit()
              + " pending requests is reached; wait for some with approval_wait.",
          full.soonest());
    }
    return follow(call, ((Requests.Opened.Held) opened).approval());
  }

  /** Does as this very call's request says. A person's yes stands in for {@code confirm}. */
  private @Nullable Refusal follow(ToolCall call, Approval request) {
    return switch (request.status()) {
      case APPROVED -> {
        call.approval = request;
        yield null;
      }
      case PENDING ->
          Refusal.pending(request, approvals.approvers(request), approvals.url(request));
      case DENIED, EXPIRED, USED ->
          denials.deny(
              call.attempt,
              Event.Type.ACCESS_DENIED,
              "approval",
              "denied",
              WaitTool.denial(request));
    };
  }

  private static @Nullable Refusal unconfirmed(ToolCall call) {
    Inspection inspection = call.inspection();
    return inspection.needsConfirm() && !call.confirmed
        ? Refusal.confirm(inspection.rule(), inspection.reason())
        : null;
  }
}
