package dev.toolgate.console.view;

import dev.toolgate.actor.Actor;
import dev.toolgate.config.Permission;
import java.time.Instant;

/**
 * The person to whom a page is shown, and when.
 *
 * @param passkey whether they have one, and {@code code} whether they have an authenticator
 * @param origin the gateway's, at which passkeys work
 */
public record Viewer(Actor actor, boolean passkey, boolean code, String origin, Instant now) {
  public String name() {
    return actor.name();
  }

  public boolean can(Permission permission) {
    return actor.can(permission);
  }

  /** The words for the script: {@code passkey}, {@code code}, both or neither. */
  public String factors() {
    return ((passkey ? "passkey" : "") + (code ? " code" : "")).strip();
  }
}
