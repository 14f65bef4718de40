package dev.toolgate.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.History;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.Panel;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.SandboxSpec;
import dev.toolgate.policy.model.Tally;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.rule.CommandPrefix;
import dev.toolgate.policy.rule.Exposure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one action: its verdict, every finding, and the resolved facts. It is
 * immutable.
 */
public final class Evaluation {
  private static final Finding NO_OBJECTION =
      new Finding(Kind.NONE, Verdict.ALLOW, "none", "No rule stands in the way.");

  private final Action action;
  private final Inspection inspection;
  private final @Nullable Inspection ceiling;
  private final RuleMatches rules;
  private final Target target;
  private final Caller caller;
  private final List<Finding> review;
  private final Risk risk;
  private final List<Finding> findings = new ArrayList<>(2);
  private final Finding decisive;
  private @Nullable Facts facts;

  Evaluation(
      Action action,
      Inspection inspection,
      @Nullable Inspection ceiling,
      RuleMatches rules,
      Target target,
      Caller caller,
      Risk reviewedRisk,
      List<Finding> review) {
    this.action = action;
    this.inspection = inspection;
    this.ceiling = ceiling;
    this.rules = rules;
    this.target = target;
    this.caller = caller;
    this.review = review;
    risk = inspection.risk().highest(reviewedRisk);
    for (ToolKind kind :
        EnumSet.of(
            action.spec().takes(Role.SQL) ? inspection.kind() : action.spec().kind(),
            inspection.kind())) {
      if (!caller.scopes().contains(kind)) {
        findings.add(outOfScope(kind));
      }
    }
    if (isForSandbox() && SandboxTerms.asksToLeave(action)) {
      findings.add(answerable(SandboxTerms.leaving(sandbox())));
    }
    inspection.report().findings().forEach(finding -> findings.add(answerable(finding)));
    if (sandbox().escapable() && has(Kind.RUNS_LATER) && sandboxed()) {
      findings.add(SandboxTerms.MUST_LEAVE);
    }
    if (ceiling != null) {
      ceiling.report().findings().stream()
          .filter(Evaluation::limitsTheMachine)
          .forEach(finding -> findings.add(finding.ofCeiling()));
    }
    for (Finding finding : rules.findings()) {
      findings.add(answerable(finding));
    }
    findings.addAll(review);
    if (action.type() == Action.Type.TOOL) {
      ModeTable.ask(inspection, caller, risk)
          .filter(ask -> ask.kind() != Kind.MODE || !rules.allows())
          .ifPresent(findings::add);
    }
    if (sandbox().autoAllow() && !caller.alwaysAsked() && isConfinedCommand()) {
      SandboxTerms.liftSoftAsks(findings);
    }
    if (action.name().builtIn()) {
      BuiltInTerms.apply(findings, inspection.policy().defers(action) && !caller.alwaysAsked());
    }
    Finding strictest = null;
    for (Finding finding : findings) {
      if (strictest == null || finding.verdict().compareTo(strictest.verdict()) > 0) {
        strictest = finding;
      }
    }
    decisive = strictest == null ? NO_OBJECTION : strictest;
  }

  private SandboxSpec sandbox() {
    return inspection.policy().spec().sandbox();
  }

  private boolean isForSandbox() {
    return inspection.policy().sandboxes(action.name(), target)
        && (inspection.kind().runsCommands() || inspection.report().hasCommands());
  }

  /**
   * A tool of another kind does more than run its command, and a sandbox around a whole home keeps
   * too little out. A device's sandbox does not count, since it need not keep to the policy's
   * {@code domains}.
   */
  private boolean isConfinedCommand() {
    return inspection.kind().runsCommands()
        && sandboxed()
        && !inspection.policy().workspaceHoldsHome();
  }

  /** Whether the call has been judged as one that runs in the policy's sandbox, and so must. */
  public boolean sandboxed() {
    return isForSandbox() && !SandboxTerms.asksToLeave(action);
  }

  static Finding outOfScope(ToolKind kind) {
    return Finding.deny(
        Kind.ACCESS, "scopes", "This connection's scopes do not include " + kind + ".");
  }

  private Finding answerable(Finding finding) {
    if (action.type() == Action.Type.TOOL
        || finding.verdict() == Verdict.ALLOW
        || finding.verdict() == Verdict.DENY) {
      return finding;
    }
    String what = action.type().name().toLowerCase(Locale.ROOT);
    return Finding.deny(
        finding.kind(),
        finding.rule(),
        finding.reason() + " Nobody can be asked about a " + what + "; use a tool.");
  }

  /** Confirming, and the asks that every policy makes by default, are left to the gateway. */
  private static boolean limitsTheMachine(Finding finding) {
    return finding.verdict() == Verdict.DENY
        || (finding.verdict() == Verdict.APPROVE && finding.kind() != Kind.RUNS_LATER);
  }

  /** The same action once the guardian has rated it, and has perhaps objected. */
  public Evaluation reviewed(Risk rated, List<Finding> objections) {
    return new Evaluation(action, inspection, ceiling, rules, target, caller, rated, objections);
  }

  /** What the policy and the ceiling alone say of the action, whoever calls and with no review. */
  public Evaluation asWritten() {
    return by(Caller.ORDINARY);
  }

  /** The same action from another caller, with no review. */
  public Evaluation by(Caller other) {
    return new Evaluation(action, inspection, ceiling, rules, target, other, Risk.NONE, List.of());
  }

  /**
   * Whether a rule's {@code after} or {@code budget} bears on the verdict, so that it needs {@link
   * #given}.
   */
  public boolean looksBack() {
    return rules.looksBack();
  }

  /** The same action from a connection with this history, which is read now and never again. */
  public Evaluation given(History history) {
    return new Evaluation(
        action, inspection, ceiling, rules.given(history), target, caller, risk, review);
  }

  /** What the action adds to its connection's history if it is forwarded. */
  public List<Tally> tallies() {
    return rules.tallies();
  }

  /**
   * Who must agree: each panel that a matching rule names, and the policy's own if it is more than
   * the default and something else is a hard ask.
   */
  public List<Panel> panels(Panel own) {
    Set<Panel> panels = new LinkedHashSet<>();
    boolean otherAsk = findings.stream().anyMatch(Evaluation::isFirewallAsk);
    for (CompiledRule rule : rules.matched()) {
      Panel named = rule.spec().panel();
      if (named != null) {
        panels.add(named);
      } else {
        Verdict does = rule.spec().action();
        otherAsk |= does == Verdict.APPROVE || (does == Verdict.CONFIRM && action.name().builtIn());
      }
    }
    if (panels.isEmpty() || (otherAsk && !own.equals(Panel.DEFAULT))) {
      panels.add(own);
    }
    return List.copyOf(panels);
  }

  /**
   * Whether it is a hard ask that holds whoever calls, and that none of the policy's {@code rules}
   * made.
   */
  private static boolean isFirewallAsk(Finding finding) {
    return finding.verdict() == Verdict.APPROVE
        && switch (finding.kind()) {
          case MODE, ESCALATION, GUARDIAN -> false;
          case RULE -> finding.ceiling();
          default -> true;
        };
  }

  /** The strictest that any finding gives. */
  public Verdict verdict() {
    return decisive.verdict();
  }

  /** The first of the strictest findings, which explains the verdict. */
  public Finding decisive() {
    return decisive;
  }

  public List<Finding> findings() {
    return Collections.unmodifiableList(findings);
  }

  public boolean has(Kind kind) {
    return Lists.any(findings, finding -> finding.kind() == kind);
  }

  /** Whether this is an ask that only a person can lift, each time. */
  public boolean hard() {
    return verdict() == Verdict.APPROVE && decisive.kind() != Kind.MODE;
  }

  /** Why the call needs {@code confirm=true}, unless a person answers it. */
  public Optional<Finding> confirmation() {
    for (Finding finding : findings) {
      if (finding.verdict() == Verdict.CONFIRM) {
        return Optional.of(finding);
      }
    }
    return Optional.empty();
  }

  /**
   * The kind of this very call: {@code edit}, for one, if a tool that looks is given a file to
   * write.
   */
  public ToolKind kind() {
    return inspection.kind();
  }

  /** The higher of the call's own and the guardian's. */
  public Risk risk() {
    return risk;
  }

  /** They are built when first asked for, so that a plain verdict does not pay for them. */
  public Facts facts() {
    Facts built = facts;
    if (built == null) {
      built = inspection.facts();
      facts = built;
    }
    return built;
  }

  /**
   * Roughly the bytes of memory that it keeps, besides the action's own. Braces, loops and globs
   * let a command of fifty characters reach megabytes.
   */
  public long cost() {
    return inspection.cost() + (ceiling == null ? 0 : ceiling.cost());
  }

  public Exposure exposure() {
    return inspection.report().exposure();
  }

  /** Whether the call touches one of escalation's {@code manualOnPaths}. */
  public boolean touchesManualPath() {
    return inspection.policy().manualPaths.firstIn(inspection.report().paths()) != null;
  }

  /** Whether the call has at least one path, and all of them are under the prefix. */
  public boolean allUnder(String pathPrefix) {
    return inspection.allUnder(pathPrefix);
  }

  /**
   * One of the prefixes, if they and the policy's own rules allow every part of the call's
   * commands. Where every call asks, those rules allow nothing.
   */
  public Optional<CommandPrefix> covering(List<CommandPrefix> prefixes) {
    boolean manual =
        caller.alwaysAsked() || inspection.policy().mode(inspection.terms()) == Mode.MANUAL;
    return prefixes.isEmpty() ? Optional.empty() : inspection.covering(prefixes, manual);
  }

  /** The call's result without the entries that the policy or the ceiling hides. */
  public ObjectNode withoutHidden(ObjectNode result) {
    boolean hides =
        inspection.policy().hidesAnything()
            || (ceiling != null && ceiling.policy().hidesAnything());
    return hides && action.spec().lists()
        ? action
            .spec()
            .withoutHidden(
                action.arguments(),
                result,
                path -> inspection.hides(path) || (ceiling != null && ceiling.hides(path)))
        : result;
  }
}
