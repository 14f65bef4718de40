package dev.toolgate.guardian;

import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Risk;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the guardian makes of a call.
 *
 * @param risk never below what the core rules say, even with an error
 * @param reason one line for the agent, the approver and the audit log
 * @param error why the model gave no usable answer
 * @param provokable whether the caller could have caused the error, and so skipped the model
 */
public record Review(Risk risk, String reason, @Nullable String error, boolean provokable) {
  private static final Review NO_HAZARD = new Review(Risk.NONE, "No core rule applies.", null);

  public Review(Risk risk, String reason, @Nullable String error) {
    this(risk, reason, error, false);
  }

  static Review failed(String error, boolean provokable) {
    return new Review(
        Risk.NONE, "The call could not be reviewed: " + error + ".", error, provokable);
  }

  static Review byCoreRules(Facts facts) {
    Set<Hazard> hazards = CoreRules.hazards(facts);
    if (hazards.isEmpty()) {
      return NO_HAZARD;
    }
    String reason =
        hazards.stream()
            .map(Hazard::description)
            .collect(Collectors.joining(" and ", "The call ", "."));
    return new Review(Risk.HIGH, reason, null);
  }

  /** A model that rates the call lower than the floor does not get to explain it either. */
  Review atLeast(Review floor) {
    if (floor.risk == Risk.NONE) {
      return this;
    }
    return risk.atLeast(floor.risk)
        ? new Review(risk, floor.reason + " " + reason, error, provokable)
        : new Review(floor.risk, floor.reason, error, provokable);
  }
}
