package dev.toolgate.policy.model;

import java.util.Locale;

/** How much harm a call could do, from least to most. */
public enum Risk {
  NONE,
  LOW,
  MEDIUM,
  HIGH,
  CRITICAL;

  private final String word = name().toLowerCase(Locale.ROOT);

  public Risk highest(Risk other) {
    return atLeast(other) ? this : other;
  }

  public boolean atLeast(Risk other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return word;
  }
}
