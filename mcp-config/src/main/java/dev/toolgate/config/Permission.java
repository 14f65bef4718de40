package dev.toolgate.config;

import java.util.Locale;

/** What a custom role may do beyond what a member may. */
public enum Permission {
  APPROVALS_DECIDE,
  AUDIT_READ,
  SERVERS_MANAGE,
  POLICIES_MANAGE,
  USERS_MANAGE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '.');
  }
}
