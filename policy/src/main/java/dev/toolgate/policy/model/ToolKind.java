package dev.toolgate.policy.model;

import java.util.Locale;

/** What a tool does. A connection's scopes and the mode table are in these terms. */
public enum ToolKind {
  READ,
  EDIT,
  SHELL,
  TERMINAL,
  OBSERVE,
  ACT,
  TUNNEL,
  OTHER;

  public boolean onlyLooks() {
    return this == READ || this == OBSERVE;
  }

  public boolean runsCommands() {
    return this == SHELL || this == TERMINAL;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
