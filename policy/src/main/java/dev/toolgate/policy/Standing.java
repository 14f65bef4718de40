package dev.toolgate.policy;

import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.Risk;
import org.jspecify.annotations.Nullable;

/**
 * What the mode table needs to know besides the call.
 *
 * @param mode escalation's replacement for the policy's and the tools' modes; it lifts no denial
 * @param demoted true if every ask is to be hard
 */
public record Standing(Risk guardianRisk, @Nullable Mode mode, boolean demoted) {
  public static final Standing NONE = new Standing(Risk.NONE, null, false);
}
