package dev.toolgate.policy;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.text.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of a file in {@code cases/}. The cases are model-labelled text to classify, and are never
 * run.
 *
 * <p>A heading is {@code [POLICY]}, {@code [POLICY in DIRECTORY]} or {@code [POLICY remote]}; the
 * directory is /srv/app unless given, and {@code ?} is none. A line is an outcome and then a
 * command, {@code read: PATH}, {@code write: PATH}, {@code sql: TEXT} or {@code tool: NAME JSON},
 * with ⏎ for a line break. An outcome is a verdict, with {@code ask} for a soft {@code approve} and
 * {@code hidden} for a {@code deny} that looks like a missing file.
 */
record Case(
    String policy, @Nullable String cwd, boolean local, String outcome, String form, String text) {
  static final List<String> FILES =
      List.of(
          "paths",
          "commands",
          "expansion",
          "destructive",
          "irreversible",
          "rules",
          "presets",
          "reading",
          "editing",
          "subscripts",
          "windows",
          "profiles",
          "sql",
          "tools");

  private static final Pattern HEADING = Pattern.compile("\\[(\\S+)(?: in (.+)|( remote))?]");
  private static final Pattern LINE = Pattern.compile("(\\w+) +(?:(read|write|tool|sql): )?(.+)");

  static List<Case> in(String file) {
    List<Case> cases = new ArrayList<>();
    Matcher heading = HEADING.matcher("");
    for (String line : DataFile.lines("cases/" + file + ".txt")) {
      Matcher parts = LINE.matcher(line);
      if (parts.matches()) {
        String cwd = heading.group(2) == null ? "/srv/app" : heading.group(2);
        cases.add(
            new Case(
                heading.group(1),
                cwd.equals("?") ? null : cwd,
                heading.group(3) == null,
                parts.group(1),
                parts.group(2) == null ? "command" : parts.group(2),
                parts.group(3).replace('⏎', '\n')));
      } else if (!heading.reset(line).matches()) {
        throw new IllegalArgumentException(file + ": " + line);
      }
    }
    return cases;
  }

  Fixtures.Call call() {
    if (form.equals("sql")) {
      return Fixtures.call("postgres/query", Fixtures.json("{}").put("sql", text), cwd, local);
    }
    String[] tool = text.split(" ", 2);
    return form.equals("tool")
        ? Fixtures.call(tool[0], Fixtures.json(tool[1]), cwd, local)
        : Fixtures.call(form, text, cwd, local);
  }

  Case with(String command) {
    return new Case(policy, cwd, local, outcome, form, command);
  }

  Evaluation decide() {
    return call().under(Fixtures.policy(policy));
  }

  /** A higher number is stricter. */
  static int strictness(Evaluation decision) {
    return List.of("allow", "confirm", "ask", "approve", "deny")
        .indexOf(outcome(decision).replace("hidden", "deny"));
  }

  static String outcome(Evaluation decision) {
    if (decision.verdict() == Verdict.APPROVE && !decision.hard()) {
      return "ask";
    }
    return decision.decisive().kind() == Finding.Kind.HIDDEN_PATH
        ? "hidden"
        : decision.verdict().toString();
  }
}
