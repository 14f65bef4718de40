package dev.toolgate.approval;

import dev.toolgate.approval.Escalations.Conduct;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.policy.Caller.Standing;
import dev.toolgate.policy.model.Mode;

/**
 * How far escalation trusts a connection.
 *
 * @param mode the policy's mode when the level was reached; a promotion does not outlast it
 */
public record Trust(Standing level, Mode mode, int failures, int successes) {

  static Trust fresh(Mode mode) {
    return new Trust(Standing.NORMAL, mode, 0, 0);
  }

  Trust under(Mode now) {
    return now == mode
        ? this
        : new Trust(level == Standing.PROMOTED ? Standing.NORMAL : level, now, failures, successes);
  }

  Trust after(Conduct conduct, PolicyConfig.Escalation limits) {
    if (conduct == Conduct.TRESPASS
        || (conduct == Conduct.FAILURE
            && (level == Standing.DEMOTED || failures + 1 >= limits.demoteAfterFailures()))) {
      return new Trust(Standing.DEMOTED, mode, 0, 0);
    }
    if (conduct == Conduct.FAILURE) {
      return new Trust(level, mode, failures + 1, 0);
    }
    boolean manual = level == Standing.DEMOTED || (level == Standing.NORMAL && mode == Mode.MANUAL);
    if (!manual || successes + 1 < limits.promoteAfterSuccesses()) {
      return new Trust(level, mode, 0, manual ? successes + 1 : 0);
    }
    return new Trust(
        mode == Mode.DEFAULT || mode == Mode.PLAN ? Standing.NORMAL : Standing.PROMOTED,
        mode,
        0,
        0);
  }
}
