package dev.toolgate.policy.model;

import org.jspecify.annotations.Nullable;

/**
 * One check's answer.
 *
 * @param place where the rule stands in the configuration, if it is one of the policy's own
 */
public record Finding(Verdict verdict, String rule, String reason, @Nullable String place) {

  public Finding(Verdict verdict, String rule, String reason) {
    this(verdict, rule, reason, null);
  }

  public static Finding deny(String rule, String reason) {
    return new Finding(Verdict.DENY, rule, reason);
  }

  /** The stricter of two; of equals, the first. */
  public static @Nullable Finding strictest(@Nullable Finding first, @Nullable Finding second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return second.verdict.compareTo(first.verdict) > 0 ? second : first;
  }
}
