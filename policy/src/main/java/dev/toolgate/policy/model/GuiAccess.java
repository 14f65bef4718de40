package dev.toolgate.policy.model;

import java.util.Locale;

/** What a policy lets desktop tools do. */
public enum GuiAccess {
  OFF,
  OBSERVE,
  ACT;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
