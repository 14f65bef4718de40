package dev.toolgate.policy.rule;

import dev.toolgate.policy.command.Analysis;
import dev.toolgate.policy.command.Invocation;
import dev.toolgate.policy.model.CommandRule;
import dev.toolgate.policy.model.CommandsSpec;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathReport;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.program.Programs;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges simple commands by a policy's rules, presets and paths. The strictest finding wins. */
final class InvocationJudge {
  private final CommandsSpec spec;
  private final PathFirewall paths;
  private final Rules rules;
  private final Presets presets;
  private final @Nullable Allowlist allowlist;

  /** How an {@code allow} stands to what a command runs. */
  private enum Reach {
    /** It needs one of its own. */
    OPEN,
    /** The outer command's covers it. */
    COVERED,
    /** None can see it. */
    SHIELDED
  }

  InvocationJudge(CommandsSpec spec, PathFirewall paths) {
    this.spec = spec;
    this.paths = paths;
    rules = new Rules(spec.rules());
    presets = new Presets(spec.presets());
    allowlist = spec.allowlist() ? new Allowlist(spec.programs()) : null;
  }

  List<String> warnings() {
    return Stream.concat(
            rules.warnings().stream(),
            allowlist == null ? Stream.empty() : allowlist.warnings().stream())
        .toList();
  }

  /** Whether a list of programs or a preset denies every command that it does not name. */
  boolean deniesUnlisted() {
    return allowlist != null || presets.closing() != null;
  }

  /** A list of programs also limits the shell syntax that a command may use. */
  void judgeForm(CommandText command, CallReport report) {
    if (allowlist != null) {
      report.add(allowlist.form(command));
    }
  }

  void judge(Analysis analysis, CallReport report) {
    var reaches = new IdentityHashMap<Invocation, Reach>(2);
    Set<Invocation> edits = presets.concernEdits() ? analysis.routineEdits() : Set.of();
    for (Invocation command : analysis.invocations()) {
      Reach reach = reaches.getOrDefault(command.parent, Reach.OPEN);
      reaches.put(command, judge(command, reach, edits.contains(command), report));
    }
  }

  /** Gives how an {@code allow} stands to what this command runs. */
  private Reach judge(Invocation command, Reach reach, boolean edits, CallReport report) {
    boolean mayAllow = reach != Reach.SHIELDED && !command.diverted;
    Rules.Rule rule = rules.first(command, mayAllow);
    Finding ruled =
        rule != null
            ? finding(rule, command)
            : command.transparent ? null : presets.first(command, mayAllow, edits);
    if (ruled != null
        && rule == null
        && reach == Reach.COVERED
        && ruled.rule().equals("presets." + presets.closing())) {
      ruled = null;
    }

    // A `confirm` spares the person's answer as an `allow` does, so it sees no further than one.
    boolean decided =
        ruled != null
            && (ruled.verdict() != Verdict.CONFIRM || (mayAllow && command.alteredAt < 0));
    boolean open = !decided && !command.transparent && reach != Reach.COVERED;
    // `timeout 60 npm test > log` is as much a use of `npm test *` as it is without the wrapper.
    if (open && command.wraps) {
      report.awaitingRule.add(command);
    } else {
      report.anyUndecided |= open;
    }
    for (Invocation outer = command.parent;
        outer != null && decided && rule != null;
        outer = outer.parent) {
      report.awaitingRule.remove(outer);
    }
    Rules.Rule likely = rules.despiteOptions(command, rule);
    if (likely != null) {
      ruled = Finding.strictest(ruled, finding(likely, command));
    }
    // A list of programs only limits: being on it spares nobody's answer.
    if (allowlist != null) {
      ruled = Finding.strictest(ruled, allowlist.program(command));
    }
    report.onlyReads &= command.onlyReads && !command.diverted && !command.is(Trait.PRIVILEGED);
    report.urls().addAll(command.urls);
    if (command.sql != null) {
      report.sql().add(command.sql);
    }

    List<Finding> found = fixed(command, report.paths());
    String obscurity = obscurity(command);
    if (obscurity != null) {
      found.add(unanalysable(obscurity, report));
    }
    // Of equally strict findings the first is reported, and a rule's reason is the admin's own.
    report.add(ruled);
    found.forEach(report::add);
    Finding finding = ruled;
    for (Finding each : found) {
      finding = Finding.strictest(finding, each);
    }
    Finding shown = finding;
    if (shown != null || !command.words.isEmpty() || !command.touches.isEmpty()) {
      report.parts.add(
          () ->
              shown == null
                  ? new Part(
                      command.terms(), Verdict.ALLOW, null, needsNoRule(command, reach), null)
                  : new Part(
                      command.terms(),
                      shown.verdict(),
                      shown.rule(),
                      shown.reason(),
                      shown.place()));
    }
    return passesOn(command, rule, reach);
  }

  private static @Nullable String needsNoRule(Invocation command, Reach reach) {
    if (command.transparent || command.wraps) {
      return command.wraps ? "what it runs counts" : "it runs no program";
    }
    return reach == Reach.COVERED ? "the rule for the command that runs it counts" : null;
  }

  private static Reach passesOn(Invocation command, Rules.@Nullable Rule rule, Reach reach) {
    if (rule != null && rule.allows() && command.usage != null) {
      int restAt = command.usage.restAt() - command.start;
      return command.is(Trait.VOUCHES) || (restAt > 0 && rule.spelt() > restAt)
          ? Reach.COVERED
          : Reach.OPEN;
    }
    boolean shields =
        command.is(Trait.PRIVILEGED) || command.is(Trait.REMOTE) || command.alteredAt >= 0;
    return shields && reach == Reach.OPEN ? Reach.SHIELDED : reach;
  }

  private @Nullable String obscurity(Invocation command) {
    if (command.obscurity == null
        && command.usage != null
        && command.usage.subcommandUnknown()
        && rules.restricts(Programs.name(command.words.get(command.start)))) {
      return "the rules for "
          + Marks.quote(command.words.get(command.start))
          + " depend on a subcommand that is known only when it runs";
    }
    return command.obscurity;
  }

  /** What holds whatever the rules: the command's paths, and what is always denied or confirmed. */
  private List<Finding> fixed(Invocation command, PathReport touched) {
    touched.hazards().addAll(command.hazards);
    List<Finding> found = new ArrayList<>(0);
    if (command.finding != null) {
      found.add(command.finding);
    }
    for (Touch touch : command.touches) {
      found.addAll(paths.judge(touch, touched));
    }
    return found;
  }

  /**
   * Reports only what is objectionable in another shell's reading.
   *
   * @param possible whether that shell may run the text, and would run other commands
   */
  void tighten(
      Analysis analysis, Dialect dialect, Analysis likeliest, boolean possible, CallReport report) {
    // A misreading's paths are no facts about the call, so they stay out of its report.
    PathReport aside = report.paths().aside();
    Set<List<String>> judged = new HashSet<>();
    likeliest.invocations().forEach(each -> judged.add(each.words));
    for (Invocation each : analysis.invocations()) {
      Rules.Rule rule = rules.first(each, true);
      fixed(each, aside).forEach(report::add);
      report.add(rule == null || rule.allows() ? null : finding(rule, each));
      // To bash, `echo %API_KEY%` prints nothing but itself, and `ls &>/dev/null make` runs no
      // make.
      boolean exposes = dialect.isWindows() && each.exposes;
      boolean runsMore = possible && mayChangeAnything(each) && !judged.contains(each.words);
      if ((exposes || runsMore) && rule == null) {
        report.add(presets.first(each, false, false));
        report.anyUndecided = true;
        report.onlyReads = false;
      }
    }
  }

  /**
   * The pieces into which a POSIX shell cuts bash's {@code [[ -f a || -f b ]]} or {@code ((i++))}
   * name no program.
   */
  private static boolean mayChangeAnything(Invocation command) {
    if (command.onlyReads || command.transparent || command.start == command.words.size()) {
      return !command.onlyReads && !command.transparent;
    }
    String program = command.words.get(command.start);
    boolean counts = command.words.size() == 1 && program.matches("\\w+(\\+\\+|--)");
    return !counts && !program.equals("[[") && !program.startsWith("-");
  }

  private static Finding finding(Rules.Rule rule, Invocation command) {
    CommandRule source = rule.source();
    String text =
        Marks.quote(String.join(" ", command.words))
            + " matches the "
            + source.action()
            + " rule "
            + Marks.quote(source.match());
    return new Finding(
            Finding.Kind.COMMAND_RULE,
            source.action(),
            source.match(),
            source.reason() == null ? text + "." : text + ": " + source.reason())
        .at(source.place());
  }

  Finding unanalysable(String why, CallReport report) {
    report.analysed = false;
    report.anyUndecided = true;
    Verdict verdict = deniesUnlisted() ? Verdict.DENY : spec.unanalysable();
    return new Finding(
        Finding.Kind.UNANALYSABLE,
        verdict,
        "commands.unanalysable",
        (report.hasCommands() ? "The command" : "The call")
            + " cannot be worked out: "
            + why
            + ". Spell it out if you can.");
  }
}
