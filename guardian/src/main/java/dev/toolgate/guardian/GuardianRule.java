package dev.toolgate.guardian;

import dev.toolgate.policy.model.GuardianMode;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;

/** A policy's {@code guardian} key: which calls are reviewed, and what a review does to them. */
public record GuardianRule(GuardianMode mode, boolean askOnRisk, boolean askOnError) {
  public boolean reviews(ToolKind kind) {
    return switch (mode) {
      case OFF -> false;
      case MONITOR, GUARD -> kind != ToolKind.READ;
      case STRICT -> true;
    };
  }

  public Verdict verdict(Review review) {
    boolean failed = review.error() != null;
    boolean asks = failed && (askOnError || review.provokable());
    return switch (mode) {
      case OFF, MONITOR -> Verdict.ALLOW;
      case GUARD -> from(Risk.HIGH, review).strictest(asks ? Verdict.APPROVE : Verdict.ALLOW);
      case STRICT -> failed ? Verdict.DENY : from(Risk.MEDIUM, review);
    };
  }

  private Verdict from(Risk threshold, Review review) {
    if (!review.risk().atLeast(threshold)) {
      return Verdict.ALLOW;
    }
    return askOnRisk ? Verdict.APPROVE : Verdict.DENY;
  }
}
