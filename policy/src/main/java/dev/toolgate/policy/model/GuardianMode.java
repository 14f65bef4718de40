package dev.toolgate.policy.model;

import java.util.Locale;

/** Which calls the guardian reviews, and which it blocks. */
public enum GuardianMode {
  OFF,
  MONITOR,
  GUARD,
  STRICT;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
