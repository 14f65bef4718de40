package dev.toolgate.policy.command;

import dev.toolgate.policy.text.Marks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Brace expansion, on a word whose unquoted braces and commas are {@link Marks}. */
final class Braces {
  private static final Pattern NUMBERS =
      Pattern.compile("(-?\\d{1,18})\\.\\.-?\\d{1,18}(\\.\\.-?\\d{1,18})?");
  private static final Pattern LETTERS =
      Pattern.compile("([a-zA-Z])\\.\\.([a-zA-Z])(\\.\\.-?\\d{1,18})?");

  private Braces() {}

  static List<String> expand(String word, Analysis analysis) {
    List<String> done = new ArrayList<>();
    ArrayDeque<String> open = new ArrayDeque<>(List.of(word));
    while (!open.isEmpty()) {
      String next = open.pop();
      List<String> steps = analysis.afford(next.length()) ? step(next, analysis) : List.of();
      if (steps.isEmpty()) {
        done.add(next.replace(Marks.OPEN, '{').replace(Marks.COMMA, ','));
      }
      for (int i = steps.size() - 1; i >= 0; i--) {
        open.push(steps.get(i));
      }
    }
    return done.size() == 1 ? done : done.stream().distinct().toList();
  }

  /** Expands the first innermost pair that is a list or a range; nothing if there is none. */
  private static List<String> step(String word, Analysis analysis) {
    ArrayDeque<Integer> opened = new ArrayDeque<>();
    for (int i = 0; i < word.length(); i++) {
      if (word.charAt(i) == Marks.OPEN) {
        opened.push(i);
      } else if (word.charAt(i) == '}' && !opened.isEmpty()) {
        int from = opened.pop();
        List<String> choices =
            analysis.afford(i - from) ? choices(word.substring(from + 1, i)) : List.of();
        if (!choices.isEmpty()
            && analysis.afford((long) choices.size() * (word.length() - (i - from)))) {
          String before = word.substring(0, from);
          String after = word.substring(i + 1);
          return choices.stream().map(choice -> before + choice + after).toList();
        }
      }
    }
    return List.of();
  }

  private static List<String> choices(String inside) {
    if (inside.indexOf(Marks.COMMA) >= 0) {
      return List.of(inside.split(String.valueOf(Marks.COMMA), -1));
    }
    // No number names anything that another would not, so the first stands for all.
    Matcher numbers = NUMBERS.matcher(inside);
    if (numbers.matches()) {
      return List.of(numbers.group(1));
    }
    if (!LETTERS.matcher(inside).matches()) {
      return List.of();
    }
    return IntStream.rangeClosed(
            Math.min(inside.charAt(0), inside.charAt(3)),
            Math.max(inside.charAt(0), inside.charAt(3)))
        .mapToObj(Character::toString)
        .toList();
  }
}
