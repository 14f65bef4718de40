package dev.toolgate.approval;

import dev.toolgate.approval.Escalations.Conduct;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.policy.model.Mode;
import java.util.Locale;

/**
 * How far escalation trusts a connection.
 *
 * @param mode the policy's mode when the level was reached; a promotion does not outlast it
 */
public record Trust(Level level, Mode mode, int failures, int successes) {

  /**
   * The connection follows its policy, is held to {@code manual}, or has earned {@code semi-auto}.
   */
  public enum Level {
    NORMAL,
    DEMOTED,
    PROMOTED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Trust fresh(Mode mode) {
    return new Trust(Level.NORMAL, mode, 0, 0);
  }

  Trust under(Mode now) {
    return now == mode
        ? this
        : new Trust(level == Level.PROMOTED ? Level.NORMAL : level, now, failures, successes);
  }

  Trust after(Conduct conduct, PolicyConfig.Escalation limits) {
    if (conduct == Conduct.TRESPASS
        || (conduct == Conduct.FAILURE
            && (level == Level.DEMOTED || failures + 1 >= limits.demoteAfterFailures()))) {
      return new Trust(Level.DEMOTED, mode, 0, 0);
    }
    if (conduct == Conduct.FAILURE) {
      return new Trust(level, mode, failures + 1, 0);
    }
    boolean manual = level == Level.DEMOTED || (level == Level.NORMAL && mode == Mode.MANUAL);
    if (!manual || successes + 1 < limits.promoteAfterSuccesses()) {
      return new Trust(level, mode, 0, manual ? successes + 1 : 0);
    }
    return new Trust(
        mode == Mode.DEFAULT || mode == Mode.PLAN ? Level.NORMAL : Level.PROMOTED, mode, 0, 0);
  }
}
