package dev.toolgate.policy.destructive;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.destructive.CommandWords.Operand;
import dev.toolgate.policy.destructive.CommandWords.Option;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** One way to use a program: its leading operands, and conditions on its other words. */
final class UsePattern {
  private record Step(WordPattern word, boolean repeats) {}

  private final List<Step> steps = new ArrayList<>();
  private final List<BiPredicate<CommandWords, Set<String>>> conditions = new ArrayList<>();
  private final boolean spares;
  private boolean closed;

  /**
   * Reads a pattern of {@code destructive.txt}.
   *
   * @param spares whether a match lets a command pass, so that doubt must count against it
   */
  UsePattern(String text, boolean spares) {
    this.spares = spares;
    for (String term : Words.split(text, ' ')) {
      if (term.equals(".")) {
        closed = true;
      } else if (term.startsWith("<")) {
        List<String> programs = Words.split(term.substring(1), '|');
        conditions.add((words, earlier) -> programs.stream().anyMatch(earlier::contains));
      } else if (term.startsWith(">")) {
        WordPattern name = new WordPattern(term.substring(1));
        conditions.add(
            (words, earlier) ->
                words.options.stream().anyMatch(it -> it.late() && name.matches(it.name())));
      } else if (term.startsWith("!")) {
        conditions.add(has(term.substring(1), !spares).negate());
      } else if (term.startsWith("-")) {
        conditions.add(has(term, spares));
      } else {
        boolean repeats = term.endsWith("...");
        steps.add(
            new Step(
                new WordPattern(term.substring(0, term.length() - (repeats ? 3 : 0))), repeats));
      }
    }
  }

  boolean matches(CommandWords words, Set<String> earlier) {
    return end(words.operands) >= 0
        && !Lists.any(conditions, condition -> !condition.test(words, earlier));
  }

  /**
   * How many operands the steps take, or -1 if they do not match. A doubtful operand is both taken
   * and passed over, so each bit of {@code reached} is a step that some reading has come to.
   */
  int end(List<Operand> operands) {
    long done = 1L << steps.size();
    long reached = withSkips(1);
    // A word that may be an option's value spares nothing alone, but may name whose dry run it is.
    int trusted = conditions.isEmpty() ? 0 : 1;
    int taken = 0;
    while (taken < operands.size() && reached != 0 && (closed || (reached & done) == 0)) {
      Operand operand = operands.get(taken++);
      long next = operand.doubtful() ? reached : 0;
      int usable = spares && operand.doubtful() ? Math.min(trusted, steps.size()) : steps.size();
      for (int i = 0; i < usable; i++) {
        if ((reached >> i & 1) != 0 && steps.get(i).word().matches(operand.text())) {
          next |= 1L << (steps.get(i).repeats() ? i : i + 1);
        }
      }
      reached = withSkips(next);
    }
    return (reached & done) == 0 ? -1 : taken;
  }

  /** A step that repeats may also take nothing. */
  private long withSkips(long reached) {
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).repeats()) {
        reached |= (reached >> i & 1) << (i + 1);
      }
    }
    return reached;
  }

  private static BiPredicate<CommandWords, Set<String>> has(String term, boolean certainly) {
    String[] halves = term.split("=", 2);
    WordPattern name = new WordPattern(halves[0]);
    if (!term.startsWith("-")) {
      return (words, earlier) -> Lists.any(words.operands, it -> name.matches(it.text()));
    }
    WordPattern value = halves.length == 1 ? null : new WordPattern(halves[1]);
    return (words, earlier) -> {
      boolean found = false;
      for (Option option : words.options) {
        if (name.matches(option.name())) {
          boolean fits =
              value == null
                  || (option.value() != null && value.matches(CommandWords.fold(option.value())));
          // Of an option that is given twice, programs heed the last.
          found = certainly ? fits && option.on() : found || fits;
        } else if (certainly && option.name().startsWith("--no-")) {
          found &= !name.matches("--" + option.name().substring("--no-".length()));
        }
      }
      return found;
    };
  }
}
