package dev.toolgate.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.path.FileUrls;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.rule.CallReport;
import dev.toolgate.policy.rule.CommandText;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.tool.Argument;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one call through the firewall, argument by argument. */
final class Inspector {
  private static final Finding NO_OBJECTION =
      new Finding(Finding.Kind.NONE, Verdict.ALLOW, "none", "No rule stands in the way.");
  private static final int MOST_DIRECTORIES = 16;

  /** Windows's limit, which is the highest. */
  private static final int LONGEST_PATH = 32_767;

  private final Policy policy;
  private final Call call;
  private final ToolTerms terms;

  private final Site site;
  private final CallReport report = new CallReport();
  private final ToolKind kind;
  private boolean targetNamed;

  Inspector(Policy policy, Call call, ToolTerms terms) {
    this.policy = policy;
    this.call = call;
    this.terms = terms;
    kind = call.spec().kindOf(call.arguments());
    site = call.local() ? Site.LOCAL : Site.REMOTE;
  }

  Inspection inspect() {
    refuse(policy.unusable(call.name(), call.tool(), kind, call.confined()));
    List<Argument> arguments = call.spec().extract(call.arguments());
    ToolKind acts = kindOfCall(arguments);
    if (acts != kind) {
      refuse(policy.planRefusal(terms, acts));
    }
    String start = start();
    String base = start;
    List<Argument> directories = new ArrayList<>(1);
    for (Argument argument : arguments) {
      if (argument.role() == Role.CWD && argument.value().isTextual()) {
        directories.add(argument);
        base = argument.declared() ? directory(argument, start) : base;
      }
    }
    for (Argument argument : arguments) {
      // With several working directories, any may be the one that counts for this argument.
      boolean judged = false;
      for (int i = 0; i < Math.min(directories.size(), MOST_DIRECTORIES); i++) {
        if (argument.role() != Role.CWD && !argument.name().equals(directories.get(i).name())) {
          judge(argument, directory(directories.get(i), start), start);
          judged |= directories.get(i).declared();
        }
      }
      if (!judged) {
        judge(argument, start, start);
      }
    }
    if (directories.size() > MOST_DIRECTORIES) {
      report.add(
          Finding.deny(
              Finding.Kind.FILES,
              "limit.directories",
              "The call names more than "
                  + MOST_DIRECTORIES
                  + " working directories. Split it into smaller calls."));
    }
    finish();
    Finding finding = report.finding();
    return new Inspection(
        policy,
        call,
        acts,
        policy.mode(terms),
        base,
        report,
        finding == null ? NO_OBJECTION : finding,
        risk(acts));
  }

  /** A tool that only looks makes an edit when it is given a file to write. */
  private ToolKind kindOfCall(List<Argument> arguments) {
    for (Argument argument : arguments) {
      if ((argument.role() == Role.WRITE || argument.role() == Role.DELETE)
          && ModeTable.onlyLooks(kind)) {
        return ToolKind.EDIT;
      }
    }
    return kind;
  }

  private String start() {
    String workspace = policy.workspace == null ? Marks.UNKNOWN : policy.workspace;
    return call.serverCwd() == null
        ? workspace
        : policy.roots.names().absolute(call.serverCwd(), workspace);
  }

  private String directory(Argument argument, String start) {
    return policy.roots.names().absolute(Marks.clean(argument.value().asText()), start);
  }

  private void judge(Argument argument, String base, String start) {
    if (argument.role() == Role.COMMAND) {
      command(argument, base, start);
      return;
    }
    if (!argument.value().isTextual()) {
      malformed(argument, "is not a string");
      return;
    }
    String text = argument.value().asText();
    switch (argument.role()) {
      case READ, CWD -> path(argument, text, base, Use.READ);
      case WRITE -> path(argument, text, base, Use.WRITE);
      case DELETE -> path(argument, text, base, Use.DELETE);
      case URL -> url(argument, text, base);
      case HOST -> host(text);
      case APP -> app(text);
      case COMMAND, TEXT -> {}
    }
  }

  private void command(Argument argument, String base, String start) {
    refuse(policy.shellRefusal(call.confined()));
    JsonNode value = argument.value();
    List<String> argv = new ArrayList<>(0);
    value.forEach(word -> argv.add(word.isValueNode() ? word.asText() : null));
    if (!value.isTextual() && (!value.isArray() || argv.contains(null))) {
      malformed(argument, "is neither a string nor an array of strings");
      return;
    }
    // Only what the admin wrote says which system the server is on; the call's cwd could lie.
    boolean posix =
        (Marks.isUnknown(start.charAt(0)) && call.local() ? policy.roots.names().home() : start)
            .startsWith("/");
    policy.commands.judge(
        new CommandText(
            value.isTextual() ? value.asText() : null, argv, argument.stdin(), base, site, posix),
        report);
  }

  private void path(Argument argument, String text, String base, Use use) {
    if (Marks.hasAny(text) || text.length() > LONGEST_PATH) {
      malformed(argument, "holds a control character, or is longer than any path can be");
      return;
    }
    Touch touch = new Touch(text, base, use, argument.tree(), site);
    policy.paths.judge(touch, report.paths()).forEach(report::add);
    if (policy.paths.cannotPlace(touch)) {
      report.add(
          Finding.deny(
              Finding.Kind.FILES,
              "files",
              Marks.quote(text)
                  + " is relative, and the server's directory is unknown. Give an absolute path."));
    }
    if (use == Use.DELETE && argument.tree()) {
      report.paths().hazards().add(Hazard.RECURSIVE_DELETE);
    }
  }

  private void url(Argument argument, String text, String base) {
    String file = FileUrls.within(text);
    if (file != null) {
      path(argument, file, base, Use.READ);
    }
    report.urls().add(Marks.clean(text));
    if (kind == ToolKind.TUNNEL) {
      int start = text.indexOf("://");
      host(text.substring(start < 0 ? 0 : start + 3).split("/", 2)[0]);
    }
  }

  private void host(String target) {
    targetNamed |= kind == ToolKind.TUNNEL;
    if (kind == ToolKind.TUNNEL && !policy.tunnels.allows(target)) {
      report.add(
          Finding.deny(
              Finding.Kind.FILES,
              "tunnelTargets",
              Marks.quote(target)
                  + " is no target that this policy allows. Ask an admin to add it to `tunnelTargets`."));
    }
  }

  private void app(String name) {
    List<String> apps = limitedApps();
    targetNamed |= apps != null;
    if (apps != null && apps.stream().noneMatch(name::equalsIgnoreCase)) {
      report.add(
          Finding.deny(
              Finding.Kind.FILES,
              "guiApps",
              Marks.quote(name)
                  + " is no application that this policy allows. Use one of "
                  + apps
                  + "."));
    }
  }

  private @Nullable List<String> limitedApps() {
    return kind == ToolKind.OBSERVE || kind == ToolKind.ACT ? policy.spec().guiApps() : null;
  }

  /** The checks that look at the call as a whole. */
  private void finish() {
    if (!targetNamed && kind == ToolKind.TUNNEL) {
      report.add(
          Finding.deny(
              Finding.Kind.FILES,
              "tunnelTargets",
              "The call names no host, so its target cannot be checked. Name one."));
    } else if (!targetNamed && limitedApps() != null) {
      report.add(
          Finding.deny(
              Finding.Kind.FILES,
              "guiApps",
              "The call names no application, and this policy allows only "
                  + limitedApps()
                  + ". Name one."));
    } else if (kind == ToolKind.SHELL && !report.hasCommands()) {
      policy.commands.unexamined(
          "no argument of this shell tool is known to be its command", report);
    }
    if (report.paths().incomplete()) {
      policy.commands.unexamined("it names more files than can be checked", report);
    }
    if (terms.alwaysAsks()) {
      ask(
          "approval.tools",
          "This policy has a person agree to every call of `" + call.tool() + "`.");
    }
    String path = terms.confirmPaths().firstIn(report.paths());
    if (path != null) {
      ask(
          "requireConfirmForPaths",
          "This policy has a person agree to every use of " + Marks.quote(path) + ".");
    }
    for (Domains domains : terms.domains()) {
      report.urls().stream()
          .filter(url -> !domains.allows(url))
          .findFirst()
          .ifPresent(
              url ->
                  ask(
                      "allowedDomains",
                      Marks.quote(url)
                          + " is outside the tool's allowed domains, so a person must agree."));
    }
  }

  private Risk risk(ToolKind acts) {
    boolean low;
    if (report.hasCommands()) {
      low = report.onlyReads() && acts != ToolKind.OTHER;
    } else if (ModeTable.onlyLooks(acts)) {
      low = true;
    } else if (acts == ToolKind.EDIT
        && (policy.workspace == null || report.paths().allInWorkspace())) {
      low = true;
    } else {
      low =
          !terms.domains().isEmpty()
              && !report.urls().isEmpty()
              && report.finding() == null
              && report.paths().noneOutsideWorkspace();
    }
    return low ? Risk.LOW : Risk.MEDIUM;
  }

  private void ask(String rule, String reason) {
    report.add(new Finding(Finding.Kind.TOOL_TERMS, Verdict.APPROVE, rule, reason));
  }

  private void refuse(@Nullable Refusal refusal) {
    if (refusal != null) {
      report.add(Finding.deny(Finding.Kind.FILES, refusal.rule(), refusal.reason()));
    }
  }

  private void malformed(Argument argument, String fault) {
    report.add(
        Finding.deny(
            Finding.Kind.FILES,
            "malformed",
            "The argument "
                + Marks.quote(argument.name())
                + " "
                + fault
                + ", so it cannot be checked. Correct it and call again."));
  }
}
