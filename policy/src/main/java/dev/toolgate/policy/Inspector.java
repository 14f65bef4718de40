package dev.toolgate.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.path.FileUrls;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.path.TooLarge;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.rule.CallReport;
import dev.toolgate.policy.rule.CommandText;
import dev.toolgate.policy.sql.SqlEffects;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.tool.Argument;
import java.net.URL;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one call through the firewall, argument by argument. */
final class Inspector {
  private static final int MOST_DIRECTORIES = 16;

  /** Windows's limit, which is the highest. */
  private static final int LONGEST_PATH = 32_767;

  private final Policy policy;
  private final Action action;
  private final Target target;
  private final ToolTerms terms;
  private final Site site;
  private final CallReport report = new CallReport();
  private final ToolKind kind;
  private boolean targetNamed;

  Inspector(Policy policy, Action action, Target target, ToolTerms terms) {
    this.policy = policy;
    this.action = action;
    this.target = target;
    this.terms = terms;
    kind = action.spec().kindOf(action.arguments());
    site = target.local() ? Site.LOCAL : Site.REMOTE;
  }

  /** Judges the call from each of the absolute directories in which the server may start it. */
  Inspection inspect(List<String> starts) {
    List<Argument> arguments = action.spec().extract(action.arguments());
    // The server may ignore undeclared arguments, so the call must pass without them too.
    Inspection bare =
        Lists.any(arguments, argument -> !argument.declared())
            ? new Inspector(policy, action, target, terms)
                .inspect(arguments.stream().filter(Argument::declared).toList(), starts, null)
            : null;
    return inspect(arguments, starts, bare);
  }

  private Inspection inspect(
      List<Argument> arguments, List<String> starts, @Nullable Inspection bare) {
    ToolKind acts = kindOfCall(arguments);
    limitKind(action.spec().mildestKind(), Kind.UNUSABLE_TOOL);
    if (acts != action.spec().mildestKind()) {
      limitKind(acts, Kind.FORBIDDEN_USE);
    }
    if (action.type() == Action.Type.PROMPT
        && (acts.runsCommands()
            || arguments.stream().anyMatch(each -> each.role() == Role.COMMAND))) {
      report.add(
          Finding.deny(
              Kind.UNUSABLE_TOOL,
              "prompts",
              "This prompt would run a command. Call a tool instead."));
    }
    List<Argument> directories = new ArrayList<>(1);
    for (Argument argument : arguments) {
      if (argument.role() == Role.CWD && argument.value().isTextual()) {
        directories.add(argument);
      }
    }
    if (directories.size() > MOST_DIRECTORIES) {
      directories.clear();
      report.add(
          Finding.deny(
              Kind.LIMIT,
              "limit.directories",
              "The call names more than "
                  + MOST_DIRECTORIES
                  + " working directories. Split it into smaller calls."));
    }
    Set<String> bases = new LinkedHashSet<>();
    for (String start : starts) {
      bases.addAll(bases(directories, "", start));
    }
    try {
      for (String start : starts) {
        judgeAll(arguments, directories, start);
      }
    } catch (TooLarge e) {
      report.giveUp(e);
    }
    finish(!arguments.isEmpty());
    Risk risk = risk(acts);
    if (bare != null) {
      bare.report().findings().forEach(report::add);
      risk = risk.highest(bare.risk());
    }
    return new Inspection(policy, terms, acts, List.copyOf(bases), site, report, risk, bare);
  }

  private void judgeAll(List<Argument> arguments, List<Argument> directories, String start) {
    for (Argument argument : arguments) {
      for (String base :
          argument.role() == Role.CWD
              ? List.of(start)
              : bases(directories, argument.name(), start)) {
        judge(argument, base, start);
      }
    }
  }

  /**
   * Where an argument's relative paths may start, the likeliest first. Any of the call's working
   * directories may be the one that counts, and the server may ignore one that is not declared.
   */
  private List<String> bases(List<Argument> directories, String argument, String start) {
    if (directories.isEmpty()) {
      return List.of(start);
    }
    List<String> declared = new ArrayList<>(1);
    List<String> undeclared = new ArrayList<>(0);
    for (Argument directory : directories) {
      if (!directory.name().equals(argument)) {
        (directory.declared() ? declared : undeclared)
            .add(policy.roots.names().absolute(Marks.clean(directory.value().asText()), start));
      }
    }
    if (declared.isEmpty()) {
      declared.add(start);
    }
    declared.addAll(undeclared);
    return declared;
  }

  private boolean confined() {
    return target.confined() || policy.defers(action) || policy.sandboxes(action.name(), target);
  }

  private void limitKind(ToolKind limited, Kind as) {
    policy.kinds.denial(limited, policy.mode(terms), confined(), as).ifPresent(report::add);
  }

  /** A tool that only looks makes an edit when it is given a file to write. */
  private ToolKind kindOfCall(List<Argument> arguments) {
    ToolKind least = action.spec().takes(Role.SQL) ? kindOfQuery(arguments) : kind;
    for (Argument argument : arguments) {
      if ((argument.role() == Role.WRITE || argument.role() == Role.DELETE) && least.onlyLooks()) {
        return ToolKind.EDIT;
      }
    }
    return least;
  }

  /** SQL that only reads makes a call a read, and any other SQL keeps it from being one. */
  private ToolKind kindOfQuery(List<Argument> arguments) {
    boolean declared = false;
    boolean onlyQueries = true;
    for (Argument argument : arguments) {
      if (argument.role() != Role.SQL) {
        onlyQueries &= argument.role() == Role.READ || argument.role() == Role.CWD;
      } else if (argument.value().isTextual() && sql(argument.value().asText()).reads()) {
        declared |= argument.declared();
      } else {
        return kind.onlyLooks() ? ToolKind.OTHER : kind;
      }
    }
    return declared && onlyQueries
        ? action.spec().raise(action.spec().mildestKind(), action.arguments())
        : kind;
  }

  private SqlEffects sql(String text) {
    return report.sqlReader().read(text, null);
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
      case SQL -> policy.commands.judge(sql(text), report);
      case HOST -> host(text);
      case APP -> app(text);
      case COMMAND, TEXT -> {}
    }
  }

  private void command(Argument argument, String base, String start) {
    policy.kinds.shell(confined(), Kind.FORBIDDEN_USE).ifPresent(report::add);
    JsonNode value = argument.value();
    List<String> argv = new ArrayList<>(0);
    value.forEach(word -> argv.add(word.isValueNode() ? word.asText() : null));
    if (!value.isTextual() && (!value.isArray() || argv.contains(null))) {
      malformed(argument, "is neither a string nor an array of strings");
      return;
    }
    // Only what the admin wrote says which system the server is on; the call's cwd could lie.
    boolean posix =
        (Marks.isUnknown(start.charAt(0)) && target.local() ? policy.roots.names().home() : start)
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
              Kind.FILES,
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

  private void host(String host) {
    targetNamed |= kind == ToolKind.TUNNEL;
    if (kind == ToolKind.TUNNEL && !policy.tunnels.allows(host)) {
      report.add(
          Finding.deny(
              Kind.TUNNEL_TARGET,
              "tunnelTargets",
              Marks.quote(host)
                  + " is no target that this policy allows. Ask an admin to add it to `tunnelTargets`."));
    }
  }

  private void app(String name) {
    List<String> apps = limitedApps();
    targetNamed |= apps != null;
    if (apps != null && apps.stream().noneMatch(name::equalsIgnoreCase)) {
      report.add(
          Finding.deny(
              Kind.APPLICATION,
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
  private void finish(boolean touchesAnything) {
    if (!targetNamed && kind == ToolKind.TUNNEL) {
      report.add(
          Finding.deny(
              Kind.TUNNEL_TARGET,
              "tunnelTargets",
              "The call names no host, so its target cannot be checked. Name one."));
    } else if (!targetNamed && limitedApps() != null) {
      report.add(
          Finding.deny(
              Kind.APPLICATION,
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
    // A prompt that names no path or address cannot stand in for its tool.
    if (terms.alwaysAsks() && (action.type() != Action.Type.PROMPT || touchesAnything)) {
      ask(
          "approval.tools",
          "This policy has a person agree to every call of `" + action.name().own() + "`.");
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
    } else if (acts.onlyLooks()) {
      low = true;
    } else if (acts == ToolKind.EDIT
        && (policy.workspace == null || report.paths().allInWorkspace())) {
      low = true;
    } else {
      low =
          !terms.domains().isEmpty()
              && !report.urls().isEmpty()
              && report.findings().isEmpty()
              && report.paths().noneOutsideWorkspace();
    }
    return low ? Risk.LOW : Risk.MEDIUM;
  }

  private void ask(String rule, String reason) {
    report.add(Finding.ask(Kind.TOOL_TERMS, rule, reason));
  }

  private void malformed(Argument argument, String fault) {
    report.add(
        Finding.deny(
            Kind.MALFORMED,
            "malformed",
            "The argument "
                + Marks.quote(argument.name())
                + " "
                + fault
                + ", so it cannot be checked. Correct it and call again."));
  }
}
