package dev.toolgate.policy.model;

import java.util.Locale;

/** What a call does to a path. */
public enum Access {
  READ,
  WRITE,
  DELETE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
