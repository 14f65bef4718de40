package dev.toolgate.gate;

import dev.toolgate.approval.Escalations;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.policy.Inspection;
import dev.toolgate.policy.model.Verdict;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Denies what the policy's firewall or the server's ceiling does. Their asks are left to approval.
 */
@Singleton
final class FirewallStage implements Stage {
  private final Denials denials;
  private final Escalations escalations;

  FirewallStage(Denials denials, Escalations escalations) {
    this.denials = denials;
    this.escalations = escalations;
  }

  @Override
  public String name() {
    return "firewall";
  }

  @Override
  public CompletableFuture<@Nullable Refusal> check(ToolCall call) {
    CeilingConfig ceiling = call.tool.server().ceiling();
    return judge(
        call.attempt,
        call.runsCommands(),
        call.inspection(),
        ceiling == null ? null : ceiling.check(call.judged()));
  }

  CompletableFuture<@Nullable Refusal> judge(
      Attempt attempt,
      boolean command,
      Inspection inspection,
      CeilingConfig.@Nullable Denial capped) {
    Refusal refusal =
        inspection.verdict() == Verdict.DENY
            ? denials.block(
                attempt,
                command,
                "firewall",
                inspection.rule(),
                inspection.reason(),
                inspection.hiddenPath())
            : capped == null
                ? null
                : denials.block(
                    attempt,
                    command,
                    "ceiling",
                    capped.rule(),
                    capped.reason(),
                    capped.hiddenPath());
    if (attempt.policy().escalation() != null && inspection.touchesManualPath()) {
      return escalations
          .note(attempt.connection(), Escalations.Conduct.TRESPASS)
          .toFuture()
          .<@Nullable Refusal>thenApply(demoted -> refusal);
    }
    return Stage.stop(refusal);
  }
}
