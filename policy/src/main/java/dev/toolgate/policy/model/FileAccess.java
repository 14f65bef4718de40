package dev.toolgate.policy.model;

import java.util.Locale;

/** What a policy lets a call do in a directory. */
public enum FileAccess {
  RO,
  RW;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
