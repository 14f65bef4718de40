package dev.toolgate.gate;

import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Escalations;
import dev.toolgate.approval.Trust;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.policy.Decision;
import dev.toolgate.policy.Inspection;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Standing;
import dev.toolgate.policy.ToolPattern;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Verdict;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/** Works out whether a call needs a person, and on what terms. */
@Singleton
final class Asks {
  private static final Duration CHAT_TIMEOUT = Duration.ofMinutes(5);

  private final Escalations escalations;
  private final Clock clock;

  Asks(Escalations escalations, Clock clock) {
    this.escalations = escalations;
    this.clock = clock;
  }

  /** The verdict of the firewall, the mode, escalation and the guardian together. */
  Decision decide(ToolCall call) {
    Policy policy = call.policy().policy();
    Inspection inspection = call.inspection();
    Risk risk = call.review == null ? Risk.NONE : call.review.risk();
    Trust trust = escalations.of(call.request.connection());
    Decision decision =
        policy.decide(
            inspection,
            new Standing(
                risk, call.alwaysAsk ? Mode.MANUAL : null, trust.level() == Trust.Level.DEMOTED));
    if (trust.level() == Trust.Level.PROMOTED && !call.alwaysAsk) {
      Decision earned = policy.decide(inspection, new Standing(risk, Mode.SEMI_AUTO, false));
      // A promotion loosens only the policy's own manual mode, never a mode given to one tool.
      boolean loosens = trust.mode() == Mode.MANUAL && !hasOwnMode(call);
      decision = loosens || earned.verdict().compareTo(decision.verdict()) > 0 ? earned : decision;
    }
    if (call.guardianAsks && call.review != null && !decision.hard()) {
      return new Decision(
          Verdict.APPROVE,
          true,
          "guardian." + call.policy().guardian().mode(),
          GuardianStage.explain(call.review),
          decision.risk(),
          inspection);
    }
    // In place of the review that was skipped, if the request is gone by now.
    Approval prior = call.prior;
    return prior == null || decision.hard()
        ? decision
        : new Decision(
            Verdict.APPROVE,
            prior.hard(),
            prior.rule(),
            prior.details().reason(),
            prior.risk(),
            inspection);
  }

  Approval draft(ToolCall call, Decision decision) {
    PolicyConfig.Approval how = call.policy().approval();
    if (call.request.connection().channel() != null && how.timeout().compareTo(CHAT_TIMEOUT) > 0) {
      how =
          new PolicyConfig.Approval(
              how.approvers(), how.quorum(), CHAT_TIMEOUT, how.secondFactorRequired());
    }
    String guardianReason =
        call.review != null
            ? call.review.reason()
            : call.prior == null ? null : call.prior.details().guardianReason();
    // A person's yes stands in for confirm, so they are told what would have needed it.
    Inspection inspection = call.inspection();
    String reason =
        inspection.verdict() == Verdict.CONFIRM
                && !decision.reason().startsWith(inspection.reason())
            ? inspection.reason() + " " + decision.reason()
            : decision.reason();
    return Approval.draft(
        call.subject(),
        new Approval.Terms(decision.rule(), decision.risk(), decision.hard(), how),
        new Approval.Details(call.arguments, call.facts().toJson(), reason, guardianReason),
        clock.instant());
  }

  private static boolean hasOwnMode(ToolCall call) {
    return call.policy().policy().spec().tools().entrySet().stream()
        .anyMatch(
            rule ->
                rule.getValue().mode() != null
                    && ToolPattern.matches(rule.getKey(), call.tool.fullName(), call.tool.name()));
  }
}
