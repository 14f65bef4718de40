package dev.toolgate.actor;

import dev.toolgate.config.Permission;
import dev.toolgate.problem.Problem;
import java.util.Set;

/** The signed-in person behind an API or console request. A controller takes it as an argument. */
public record Actor(String name, String role, Set<Permission> permissions) {
  /** The request attribute in which authentication leaves the actor. */
  public static final String ATTRIBUTE = "dev.toolgate.actor";

  public boolean isOwner() {
    return role.equals("owner");
  }

  /** True for owners too. */
  public boolean isAdmin() {
    return isOwner() || role.equals("admin");
  }

  public boolean isGuest() {
    return role.equals("guest");
  }

  public boolean can(Permission permission) {
    return isAdmin() || permissions.contains(permission);
  }

  public void require(Permission permission) {
    if (!can(permission)) {
      throw Problem.forbidden(
          "This takes the permission " + permission + ", which the role " + role + " lacks.");
    }
  }
}
