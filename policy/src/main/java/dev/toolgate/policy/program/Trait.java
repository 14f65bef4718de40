package dev.toolgate.policy.program;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.text.Marks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is so of a program, or of one use of it. {@code programs.txt} spells them. */
public enum Trait {
  /** It changes nothing, unless one of its words names something to write. */
  READS,
  /** It changes the paths that its words name, and does nothing else. */
  EDITS,
  /** It may put a symbolic link at its destination; with none, anywhere in the directory. */
  RELINKS,
  /** No option of it does harm, so a word that is not known may be any. */
  TAME,
  /** It may do more with a command than the command's words show. */
  OPAQUE,
  /** It prints only numbers, hashes or the machine's names, and no text of the command's choice. */
  FACTUAL,
  /** A deployment tool's look at the state of things. */
  STATUS,
  /** A deployment tool. */
  DEPLOYS,
  /** It does nothing but run the command or script that it is given. */
  WRAPS,
  /** An {@code allow} for it covers the command that it launches. */
  VOUCHES,
  /** It runs shell text from its input unless it is given some. */
  SHELL,
  /** It runs code from its input unless it is given some. */
  INTERPRETS,
  /** A database's client, which only reads if its SQL does. */
  SQL,
  /** It runs the SQL in its input. */
  QUERIES,
  DOWNLOADS,
  /** What it runs, it runs on another machine. */
  REMOTE,
  CONTAINER,
  /** Its operands are meant with all that they hold. */
  TREE,
  /** It may print files or variables that its words do not name. */
  SEARCHES,
  /** It prints its input in a form in which no secret can be recognised. */
  ENCODES,
  /** With no operand it works on the current directory. */
  HERE,
  /** With no operand it works on the paths in its input. */
  PIPED,
  /** It changes the files that a diff in its input names. */
  PATCHES,
  /** Its options end at the first operand. */
  ORDERED,
  /** None of its words is an option. */
  PLAIN,
  /** Its options are whole words after one hyphen. */
  LONG,
  /** Its first word is options even without a hyphen. */
  BUNDLED,
  /** Its options are PowerShell's: in any case, and abbreviated. */
  POWERSHELL,
  /** Its options start with a slash. */
  CMD,
  /** It changes what later commands in the same shell run. */
  ALTERS,

  PRIVILEGED(Hazard.PRIVILEGE_ESCALATION),
  UNGUARDS(Hazard.SECURITY_CONTROL_OFF),
  CREDENTIALS(Hazard.CREDENTIALS),

  DELETES_TREE(
      Verdict.CONFIRM, "confirm.recursive-delete", "deletes a directory with all that it holds"),
  REBOOTS(Verdict.CONFIRM, "confirm.shutdown", "shuts the machine down or restarts it"),
  STOPS_SERVICE(Verdict.CONFIRM, "confirm.service", "stops a service"),
  REMOVES_PACKAGES(Verdict.CONFIRM, "confirm.packages", "removes system packages"),
  DISCARDS_WORK(
      Verdict.CONFIRM, "confirm.git", "discards work that Git may not be able to bring back"),
  RUNS_LATER(
      Verdict.APPROVE,
      "runs-later.command",
      "may set something up to run later, so a person must agree"),
  FORMATS(Verdict.DENY, "always.format", "erases a disk, which no policy allows");

  public final @Nullable Hazard hazard;
  private final Verdict verdict;
  private final String rule;
  private final String what;

  Trait() {
    this(null);
  }

  Trait(@Nullable Hazard hazard) {
    this.hazard = hazard;
    verdict = Verdict.ALLOW;
    rule = "";
    what = "";
  }

  Trait(Verdict verdict, String rule, String what) {
    hazard = null;
    this.verdict = verdict;
    this.rule = rule;
    this.what = what;
  }

  /** What it means for a command, whatever the policy. */
  public @Nullable Finding finding(List<String> words) {
    return verdict == Verdict.ALLOW
        ? null
        : new Finding(
            switch (verdict) {
              case DENY -> Finding.Kind.ALWAYS_DENIED;
              case APPROVE -> Finding.Kind.RUNS_LATER;
              case ALLOW, CONFIRM -> Finding.Kind.DESTRUCTIVE;
            },
            verdict,
            rule,
            Marks.quote(String.join(" ", words)) + " " + what + ".");
  }
}
