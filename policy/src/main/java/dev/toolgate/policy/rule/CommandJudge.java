package dev.toolgate.policy.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.policy.command.Analysis;
import dev.toolgate.policy.model.CommandRule;
import dev.toolgate.policy.model.CommandsSpec;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.path.TooLarge;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.shell.Script;
import dev.toolgate.policy.sql.SqlClients;
import dev.toolgate.policy.sql.SqlEffects;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Judges a command's text by a policy's {@code commands}: it reads the text as each likely shell
 * would, and gives the simple commands to {@link InvocationJudge}.
 */
public final class CommandJudge {
  private final CommandsSpec spec;
  private final PathFirewall paths;
  private final PathNames names;
  private final InvocationJudge invocations;

  public CommandJudge(CommandsSpec spec, PathFirewall paths, PathNames names) {
    this.spec = spec;
    this.paths = paths;
    this.names = names;
    invocations = new InvocationJudge(spec, paths);
  }

  public List<String> warnings() {
    return invocations.warnings();
  }

  /** Whether a preset stops some commands, which an {@code allow} rule would let past it. */
  public static boolean presetsRestrict(CommandsSpec spec) {
    return new Presets(spec.presets()).restrict();
  }

  public void judge(CommandText command, CallReport report) {
    String source = command.source();
    report.commands.add(source);
    report.texts.add(command);
    if (source.length() > TooLarge.LONGEST_COMMAND / 3
        && source.getBytes(UTF_8).length > TooLarge.LONGEST_COMMAND) {
      throw TooLarge.command();
    }
    report.commandCharacters += source.length();
    if (report.commandCharacters > TooLarge.MOST_COMMAND_CHARACTERS) {
      throw TooLarge.commands();
    }
    invocations.judgeForm(command, report);
    boolean windows = PathNames.hasDrive(command.cwd());
    Analysis analysis = analysis(command, report);
    if (command.line() == null) {
      analysis.read(command.argv(), windows, command.stdin(), command.cwd(), command.site());
    } else {
      Script script =
          analysis.read(source, Dialect.BASH, command.stdin(), command.cwd(), command.site());
      analysis.noteFailedCds(
          source.length(),
          again ->
              again.read(source, Dialect.BASH, command.stdin(), command.cwd(), command.site()));
      // Which shell the server uses is not known, so other shells' readings can tighten the
      // verdict.
      if (script.bashOnly()) {
        precaution(command, Dialect.POSIX, analysis, report);
      }
      if ((windows || script.windowsPaths()) && !script.hereDocuments()) {
        precaution(command, Dialect.POWERSHELL, analysis, report);
        precaution(command, Dialect.CMD, analysis, report);
      }
      if (windows && script.error() != null && !invocations.deniesUnlisted()) {
        analysis = asPowerShell(command, analysis, report);
      }
    }
    judge(analysis, report);
    if (Marks.hasAny(source)) {
      report.add(unanalysable("it holds a control character", report));
    }
  }

  /**
   * Judges a call's commands again, with the prefixes as further {@code allow} rules. If every part
   * is then allowed, it gives a prefix that was needed.
   *
   * @param alone whether the policy's own rules and presets allow nothing
   */
  public Optional<CommandPrefix> covering(
      CallReport judged, List<CommandPrefix> prefixes, boolean alone) {
    if (!judged.analysed) {
      return Optional.empty();
    }
    List<CommandRule> widened = new ArrayList<>(alone ? List.of() : spec.rules());
    prefixes.forEach(
        prefix -> widened.add(new CommandRule(prefix.pattern(), Verdict.ALLOW, null, null)));
    CommandJudge judge =
        new CommandJudge(
            new CommandsSpec(
                false, List.of(), widened, alone ? List.of() : spec.presets(), spec.unanalysable()),
            paths,
            names);
    CallReport again = new CallReport();
    judged.texts.forEach(text -> judge.judge(text, again));
    return prefixes.stream()
        .filter(prefix -> again.coveredByRules())
        .filter(
            prefix ->
                again.findings().stream()
                    .anyMatch(finding -> finding.rule().equals(prefix.pattern())))
        .findFirst();
  }

  /** On Windows, what is no bash may be PowerShell. As that is a guess, no rule can allow it. */
  private Analysis asPowerShell(CommandText command, Analysis asBash, CallReport report) {
    Analysis analysis = analysis(command, report);
    analysis.read(
        command.source(), Dialect.POWERSHELL, command.stdin(), command.cwd(), command.site());
    if (analysis.syntaxError() != null) {
      return asBash;
    }
    precaution(command, Dialect.BASH, analysis, report);
    report.anyUndecided = true;
    report.onlyReads = false;
    return analysis;
  }

  /** Records that part of a call, which need not be a command, cannot be worked out. */
  public void unexamined(String why, CallReport report) {
    report.add(unanalysable(why, report));
  }

  private Analysis analysis(CommandText command, CallReport report) {
    return new Analysis(
        names,
        paths,
        command.source().length() + (command.stdin() == null ? 0 : command.stdin().length()),
        SqlClients.mayBeIn(command.source()) || SqlClients.mayBeIn(command.stdin())
            ? report.sqlReader()
            : null);
  }

  private void judge(Analysis analysis, CallReport report) {
    if (analysis.tooDeep()) {
      throw TooLarge.nesting(Script.DEEPEST);
    }
    if (analysis.syntaxError() != null) {
      report.parsed = false;
      report.add(unanalysable(analysis.syntaxError(), report));
    }
    if (analysis.exhausted()) {
      report.add(unanalysable("its variables, loops and braces expand to too much", report));
    }
    if (Exposure.encodesUnseen(analysis.invocations())) {
      report.add(
          unanalysable(
              "it encodes what it finds in unnamed files or variables, so a secret could pass unmasked",
              report));
    }
    report.invocations.addAll(analysis.invocations());
    if (report.invocations.size() > TooLarge.MOST_COMMANDS) {
      throw TooLarge.commands();
    }
    invocations.judge(analysis, report);
  }

  /** Lets another shell's reading of the text tighten the verdict on the likeliest one. */
  private void precaution(
      CommandText command, Dialect dialect, Analysis likeliest, CallReport report) {
    Analysis analysis = analysis(command, report);
    analysis.read(command.source(), dialect, command.stdin(), command.cwd(), command.site());
    if (analysis.tooDeep() || analysis.exhausted()) {
      report.add(unanalysable("another shell would read it as too much to follow", report));
    }
    boolean possible =
        (!dialect.isWindows() || !command.posix()) && !analysis.differsOnlyInValues(likeliest);
    invocations.tighten(analysis, dialect, likeliest, possible, report);
  }

  private Finding unanalysable(String why, CallReport report) {
    return invocations.unanalysable(why, report);
  }

  /** Records what the SQL in an argument does. */
  public void judge(SqlEffects sql, CallReport report) {
    report.sql().add(sql);
    report.add(sql.confirmation());
    String problem = sql.problem();
    if (problem != null) {
      report.parsed = false;
      unexamined(problem, report);
    }
  }
}
