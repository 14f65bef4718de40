package dev.toolgate.policy.model;

/** Which kinds of call run without asking anyone. */
public enum Mode {
  DEFAULT("default"),
  ACCEPT_EDITS("acceptEdits"),
  BYPASS_PERMISSIONS("bypassPermissions"),
  AUTO("auto"),
  PLAN("plan"),
  MANUAL("manual"),
  SEMI_AUTO("semi-auto");

  private final String word;

  Mode(String word) {
    this.word = word;
  }

  @Override
  public String toString() {
    return word;
  }
}
