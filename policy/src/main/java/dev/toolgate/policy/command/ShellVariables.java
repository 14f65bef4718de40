package dev.toolgate.policy.command;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.List;
import java.util.Set;

/** What assigning to a shell's variables and parameters does. */
final class ShellVariables {
  private static final int PARAMETERS = 10;
  private static final int LONGEST_APPENDED = 4096;

  /** Bash's own integers, for which it evaluates whatever is assigned. */
  private static final Set<String> INTEGERS =
      Set.of("RANDOM", "SRANDOM", "SECONDS", "OPTIND", "HISTCMD", "MAILCHECK");

  /** Bash expands their values when it uses them. */
  private static final Set<String> PROMPTS = Set.of("PS0", "PS1", "PS2", "PS4", "BASH_ENV", "ENV");

  private ShellVariables() {}

  static boolean isAssignment(String word) {
    int end = Words.nameEnd(word, 0);
    return end > 0 && (word.startsWith("=", end) || word.startsWith("+=", end));
  }

  /** True if the assignment may change what programs do, also in a later call to the same shell. */
  static boolean assign(String assignment, Context context, Flow source) {
    Scope scope = context.scope();
    String name = assignment.substring(0, Words.nameEnd(assignment, 0));
    boolean whole = assignment.startsWith("=", name.length());
    String given = assignment.substring(assignment.indexOf('=') + 1);
    List<String> values =
        assignment.startsWith("+=", name.length())
            ? appended(scope.get(name), given)
            : List.of(whole ? given : Marks.UNKNOWN);
    String value = values.size() == 1 ? values.get(0) : Marks.UNKNOWN + given;
    if (!context.dialect().isWindows()) {
      follow(name, given, context, source);
    }
    // PowerShell refuses to assign to $home, and goes on with the next statement.
    boolean refused =
        context.dialect() == Dialect.POWERSHELL
            && (Environment.isKeptByPowerShell(name)
                || context.analysis().names.variable(name) != null);
    int mark = scope.mark();
    boolean uncertain = refused || (!whole && scope.mayInherit(name));
    scope.set(name, values);
    if (uncertain) {
      scope.doubt(mark);
    }
    boolean alters = Environment.alters(name, value);
    scope.diverted |= alters;
    if (source.download()) {
      scope.markDownload(name);
    }
    return alters || Environment.reachesPrograms(name, value);
  }

  private static List<String> appended(List<String> earlier, String more) {
    return (earlier.isEmpty() ? List.of(Scope.INHERITED) : earlier)
        .stream()
            .map(
                old ->
                    (old.equals(Scope.INHERITED) || old.length() * earlier.size() > LONGEST_APPENDED
                            ? Marks.UNKNOWN
                            : old)
                        + more)
            .toList();
  }

  /** Follows a value that bash will not leave as text. */
  private static void follow(String name, String value, Context context, Flow source) {
    if (INTEGERS.contains(name) || context.scope().isEvaluated(name)) {
      Subscripts.ofExpression(value, source.download(), context);
    } else if (PROMPTS.contains(name)) {
      Subscripts.ofPrompt(value, context);
    } else if (name.equals("PROMPT_COMMAND")) {
      context.analysis().run(value, context.deeper());
    }
  }

  /** Follows {@code declare} and its kin. True as for {@link #assign}. */
  static boolean declare(boolean exports, List<String> arguments, Context context, Flow source) {
    boolean evaluated = arguments.stream().anyMatch(word -> word.matches("-[^in]*+[in].*"));
    boolean reaches = false;
    for (String word : arguments) {
      String name = word.substring(0, Words.nameEnd(word, 0));
      String value = word.substring(word.indexOf('=') + 1);
      if (evaluated) {
        context.scope().markEvaluated(name);
      }
      // A quoted list in parentheses is expanded once it is known to be an array's.
      if (value.startsWith("(") && value.endsWith(")") && !context.dialect().isWindows()) {
        Subscripts.ofPrompt(value, context);
      }
      if (!name.isEmpty() && word.indexOf('=') > 0) {
        reaches |= assign(word, context, source);
      }
      reaches |= exports && !word.startsWith("-") && !Environment.isSettable(name, value);
    }
    return reaches;
  }

  /** Sets {@code $0}, {@code $1} and so on. */
  static void parameters(List<String> values, Scope scope) {
    for (int i = 0; i < Math.min(values.size(), PARAMETERS); i++) {
      scope.set(Integer.toString(i), values.get(i));
    }
    String all = String.join(String.valueOf(Marks.BREAK), values.subList(1, values.size()));
    scope.set("@", all);
    scope.set("*", all);
  }

  /** In a loop, {@code shift} goes on to values that are not followed, so those may be anything. */
  static void shift(List<String> arguments, Context context) {
    Scope scope = context.scope();
    int count =
        arguments.size() == 1 && arguments.get(0).matches("\\d")
            ? Integer.parseInt(arguments.get(0))
            : 1;
    for (String all : List.of("@", "*")) {
      scope.set(
          all,
          Lists.map(scope.get(all), words -> dropped(context.analysis().recall(words), count)));
    }
    for (int i = 1; i < PARAMETERS; i++) {
      if (!scope.get(Integer.toString(i)).isEmpty()) {
        scope.set(Integer.toString(i), scope.get(Integer.toString(i + count)));
        scope.maySet(Integer.toString(i), Marks.UNKNOWN);
      }
    }
  }

  /** A word that is not known may be several, so it is not dropped. */
  private static String dropped(String words, int count) {
    String[] parts = words.split(String.valueOf(Marks.BREAK), count + 1);
    String rest = parts.length > count ? parts[count] : "";
    return Marks.hasAny(parts[0]) ? words : rest;
  }
}
