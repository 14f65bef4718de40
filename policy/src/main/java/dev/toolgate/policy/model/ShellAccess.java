package dev.toolgate.policy.model;

import java.util.Locale;

/** Where a policy lets shell and terminal tools run. */
public enum ShellAccess {
  OFF,
  SANDBOXED,
  FULL;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
