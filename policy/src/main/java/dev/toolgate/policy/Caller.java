package dev.toolgate.policy;

import dev.toolgate.policy.model.ToolKind;
import java.util.Locale;
import java.util.Set;

/**
 * Who makes a call, as far as that bears on its verdict.
 *
 * @param scopes the kinds of tool that the connection may use
 * @param alwaysAsked whether a person is asked whatever the mode, as for a chat's member
 */
public record Caller(Set<ToolKind> scopes, Standing standing, boolean alwaysAsked) {
  /** A caller to whom the policy applies just as it is written. */
  public static final Caller ORDINARY =
      new Caller(Set.of(ToolKind.values()), Standing.NORMAL, false);

  /**
   * The connection follows its policy, is held to {@code manual}, or has earned {@code semi-auto}.
   */
  public enum Standing {
    NORMAL,
    DEMOTED,
    PROMOTED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
