package dev.toolgate.policy;

import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;

/** Who must agree to a call that the firewall has let through. */
final class ModeTable {
  private ModeTable() {}

  static boolean onlyLooks(ToolKind kind) {
    return kind == ToolKind.READ || kind == ToolKind.OBSERVE;
  }

  static Decision decide(Inspection inspection, Standing standing) {
    Risk risk = inspection.risk().highest(standing.guardianRisk());
    Verdict firewall = inspection.verdict();
    if (firewall == Verdict.DENY || firewall == Verdict.APPROVE) {
      return new Decision(
          firewall,
          firewall == Verdict.APPROVE,
          inspection.rule(),
          inspection.reason(),
          risk,
          inspection);
    }
    if (standing.demoted()) {
      String reason = "This connection has been demoted, so a person must agree to each call.";
      return new Decision(Verdict.APPROVE, true, "escalation", reason, risk, inspection);
    }
    Mode mode = standing.mode() == null ? inspection.mode() : standing.mode();
    ToolKind kind = inspection.kind();
    if (asks(mode, kind, risk) && (mode == Mode.MANUAL || !inspection.coveredByRules())) {
      String when =
          mode == Mode.SEMI_AUTO ? "a call of " + risk + " risk" : "a call of kind " + kind;
      String reason = "In mode " + mode + ", a person must agree to " + when + ".";
      return new Decision(Verdict.APPROVE, false, "mode." + mode, reason, risk, inspection);
    }
    return new Decision(firewall, false, inspection.rule(), inspection.reason(), risk, inspection);
  }

  private static boolean asks(Mode mode, ToolKind kind, Risk risk) {
    return switch (mode) {
      case MANUAL -> true;
      case AUTO, BYPASS_PERMISSIONS -> false;
      // Under plan the firewall has already denied all but looking.
      case DEFAULT, PLAN -> !onlyLooks(kind);
      case ACCEPT_EDITS -> !onlyLooks(kind) && kind != ToolKind.EDIT;
      case SEMI_AUTO -> !onlyLooks(kind) && risk.atLeast(Risk.MEDIUM);
    };
  }
}
