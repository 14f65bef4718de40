package dev.toolgate.policy.model;

import java.util.Locale;

/** What may happen to a call, from loosest to strictest. */
public enum Verdict {
  ALLOW,
  /** The agent must repeat the call with {@code confirm=true}. */
  CONFIRM,
  /** A person must agree. */
  APPROVE,
  DENY;

  private final String word = name().toLowerCase(Locale.ROOT);

  public Verdict strictest(Verdict other) {
    return compareTo(other) >= 0 ? this : other;
  }

  @Override
  public String toString() {
    return word;
  }
}
