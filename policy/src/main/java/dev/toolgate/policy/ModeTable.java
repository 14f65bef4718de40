package dev.toolgate.policy;

import dev.toolgate.policy.Caller.Standing;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.ToolKind;
import java.util.Optional;

/** Who must agree to a call, by the mode and the caller's standing. */
final class ModeTable {
  private ModeTable() {}

  static Optional<Finding> ask(Inspection call, Caller caller, Risk risk) {
    if (caller.standing() == Standing.DEMOTED) {
      return Optional.of(
          Finding.ask(
              Kind.ESCALATION,
              "escalation",
              "This connection has been demoted, so a person must agree to each call."));
    }
    if (caller.alwaysAsked()) {
      return ask(Mode.MANUAL, call, risk);
    }
    Mode mode = call.policy().mode(call.terms());
    if (caller.standing() == Standing.NORMAL) {
      return ask(mode, call, risk);
    }
    // A promotion loosens only the policy's own manual mode, never a mode given to one tool.
    Optional<Finding> earned = ask(Mode.SEMI_AUTO, call, risk);
    return mode == Mode.MANUAL && call.terms().mode() == null
        ? earned
        : ask(mode, call, risk).or(() -> earned);
  }

  private static Optional<Finding> ask(Mode mode, Inspection call, Risk risk) {
    if (!asks(mode, call, risk) || (mode != Mode.MANUAL && call.coveredByRules())) {
      return Optional.empty();
    }
    String when =
        mode == Mode.ACCEPT_EDITS && call.kind() == ToolKind.EDIT
            ? "an edit outside the workspace"
            : mode == Mode.SEMI_AUTO
                ? "a call of " + risk + " risk"
                : "a call of kind " + call.kind();
    return Optional.of(
        Finding.ask(
            Kind.MODE,
            "mode." + mode,
            "In mode " + mode + ", a person must agree to " + when + "."));
  }

  private static boolean asks(Mode mode, Inspection call, Risk risk) {
    ToolKind kind = call.kind();
    return switch (mode) {
      case MANUAL -> true;
      case AUTO, BYPASS_PERMISSIONS -> false;
      // Under plan the firewall has already denied all but looking.
      case DEFAULT, PLAN -> !kind.onlyLooks();
      case ACCEPT_EDITS -> !kind.onlyLooks() && !(kind == ToolKind.EDIT && call.onlyRoutineEdits());
      case SEMI_AUTO -> !kind.onlyLooks() && risk.atLeast(Risk.MEDIUM);
    };
  }
}
