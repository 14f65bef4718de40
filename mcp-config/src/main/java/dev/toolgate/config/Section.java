package dev.toolgate.config;

/** A part of the configuration whose named entries come from the file or through the API. */
public enum Section {
  SERVERS("mcpServers"),
  POLICIES("policies"),
  CONNECTIONS("connections"),
  USERS("users"),
  GROUPS("groups"),
  ROLES("roles"),
  HOOKS("hooks");

  private final String key;

  Section(String key) {
    this.key = key;
  }

  /** The section's key in the file. */
  public String key() {
    return key;
  }
}
