package dev.toolgate.policy;

import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.rule.CallReport;
import dev.toolgate.policy.rule.CommandPrefix;
import dev.toolgate.policy.text.Marks;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one policy's firewall made of an action, before the caller and the mode are considered.
 *
 * @param kind the kind of this very call, which may be stricter than its tool's
 * @param bases where its relative paths may start, the likeliest first
 * @param risk the call's own, before any review
 * @param bare the same call without its undeclared arguments, if it has any
 */
record Inspection(
    Policy policy,
    ToolTerms terms,
    ToolKind kind,
    List<String> bases,
    Site site,
    CallReport report,
    Risk risk,
    @Nullable Inspection bare) {

  /** Whether a path in the call's result is to be left out, by its name or its target. */
  boolean hides(String path) {
    return policy.hidesAnything()
        && bases.stream().anyMatch(base -> policy.paths.hides(path, base, site));
  }

  /** Rules speak for a command, not for whatever else a tool of another kind does. */
  boolean coveredByRules() {
    return kind.runsCommands() && inEachReading(CallReport::coveredByRules);
  }

  Optional<CommandPrefix> covering(List<CommandPrefix> prefixes, boolean alone) {
    return policy
        .commands
        .covering(report, prefixes, alone)
        .filter(
            prefix ->
                kind.runsCommands()
                    && (bare == null || bare.covering(prefixes, alone).isPresent()));
  }

  boolean allUnder(String prefix) {
    return inEachReading(reading -> policy.paths.allUnder(reading.paths(), prefix));
  }

  boolean onlyRoutineEdits() {
    return inEachReading(reading -> policy.paths.onlyRoutineEdits(reading.paths()));
  }

  /** Whatever lets a call run unasked must hold with and without its undeclared arguments. */
  private boolean inEachReading(Predicate<CallReport> test) {
    return test.test(report) && (bare == null || test.test(bare.report));
  }

  long cost() {
    return report.cost() + (bare == null ? 0 : bare.cost());
  }

  Facts facts() {
    String cwd = bases.get(0);
    return report.facts(kind, policy.workspace, Marks.isUnknown(cwd.charAt(0)) ? null : cwd, risk);
  }
}
