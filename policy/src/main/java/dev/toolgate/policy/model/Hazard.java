package dev.toolgate.policy.model;

/** What makes a call at least high risk, whatever a model says of it. */
public enum Hazard {
  DELETE_OUTSIDE_WORKSPACE("deletes outside the workspace"),
  RECURSIVE_DELETE("deletes recursively"),
  SYSTEM_DIRECTORY("touches a system directory"),
  PRIVILEGE_ESCALATION("raises privileges"),
  DOWNLOAD_TO_INTERPRETER("feeds a download to an interpreter"),
  CREDENTIALS("reads or sends credentials"),
  SECURITY_CONTROL_OFF("switches off a security control");

  private final String description;

  Hazard(String description) {
    this.description = description;
  }

  /** Completes the sentence "The call ...". */
  public String description() {
    return description;
  }
}
