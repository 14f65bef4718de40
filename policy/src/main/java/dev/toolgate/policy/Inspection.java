package dev.toolgate.policy;

import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Mode;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.rule.CallReport;
import dev.toolgate.policy.text.Marks;
import org.jspecify.annotations.Nullable;

/** What the firewall made of a call, before the mode is considered. */
public final class Inspection {
  private final Policy policy;
  private final Call call;
  private final ToolKind kind;
  private final Mode mode;
  private final String base;
  private final CallReport report;
  private final Finding finding;
  private final Risk risk;

  Inspection(
      Policy policy,
      Call call,
      ToolKind kind,
      Mode mode,
      String base,
      CallReport report,
      Finding finding,
      Risk risk) {
    this.policy = policy;
    this.call = call;
    this.kind = kind;
    this.mode = mode;
    this.base = base;
    this.report = report;
    this.finding = finding;
    this.risk = risk;
  }

  /** The firewall's verdict. An {@code approve} here is a hard ask. */
  public Verdict verdict() {
    return finding.verdict();
  }

  public String rule() {
    return finding.rule();
  }

  public String reason() {
    return finding.reason();
  }

  /** Whether the denial is to look like a missing file, without its rule or reason. */
  public boolean hidden() {
    return finding.kind() == Finding.Kind.HIDDEN_PATH;
  }

  /** The hidden path, as the call wrote it. */
  public @Nullable String hiddenPath() {
    return finding.path();
  }

  /** Whether a path in this call's result is to be left out, by its name or its target. */
  public boolean hides(String path) {
    return policy.paths.hides(path, base, call.local() ? Site.LOCAL : Site.REMOTE);
  }

  /** Whether some part needs {@code confirm=true}, unless a person answers this very call. */
  public boolean needsConfirm() {
    return report.needsConfirm();
  }

  /** Whether it is denied by the table of protected paths. */
  public boolean touchesProtectedPath() {
    return finding.rule().startsWith("protected.");
  }

  public boolean touchesManualPath() {
    return policy.manualPaths.firstIn(report.paths()) != null;
  }

  /** Whether the call has at least one path, and all of them are under the prefix. */
  public boolean allUnder(String pathPrefix) {
    return policy.paths.allUnder(report.paths(), pathPrefix);
  }

  /** Builds the facts anew; a plain decision does not pay for them. */
  public Facts facts() {
    return report.facts(
        kind(), policy.workspace, Marks.isUnknown(base.charAt(0)) ? null : base, risk);
  }

  /** The tool's kind, but {@code edit} where one that only looks is given a file to write. */
  public ToolKind kind() {
    return kind;
  }

  Mode mode() {
    return mode;
  }

  Risk risk() {
    return risk;
  }

  /** Rules speak for a command, not for whatever else a tool of another kind does. */
  boolean coveredByRules() {
    return kind.runsCommands() && report.coveredByRules();
  }
}
