package dev.toolgate.policy;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;

/** How a policy names tools. */
public final class ToolPattern {
  private ToolPattern() {}

  /**
   * Whether the key is the tool's full name, a glob over full names, or the upstream's own name.
   */
  public static boolean matches(String key, String name, String tool) {
    if (key.equals(name) || key.equals(tool)) {
      return true;
    }
    return (key.indexOf('*') >= 0 || key.indexOf('?') >= 0)
        && Wildcard.matches(Marks.glob(key), name);
  }
}
