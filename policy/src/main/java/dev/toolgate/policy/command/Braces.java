package dev.toolgate.policy.command;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Brace expansion, on a word whose unquoted braces and commas are {@link Marks}. The words come in
 * bash's order, since that decides which of them a program such as {@code cp} writes.
 */
final class Braces {
  private static final Pattern RANGE =
      Pattern.compile(
          "(?:([-+]?\\d{1,18})\\.\\.([-+]?\\d{1,18})|([a-zA-Z])\\.\\.([a-zA-Z]))(?:\\.\\.[-+]?(\\d{1,18}))?");
  private static final Pattern PADDED = Pattern.compile("-?0\\d+");

  private Braces() {}

  static String mark(String text) {
    return text.replace('{', Marks.OPEN).replace(',', Marks.COMMA).replace('}', Marks.CLOSE);
  }

  static List<String> expand(String word, Analysis analysis) {
    if (word.indexOf(Marks.OPEN) < 0) {
      return List.of(unmark(word));
    }
    List<String> done = new ArrayList<>();
    ArrayDeque<String> open = new ArrayDeque<>(List.of(word));
    while (!open.isEmpty()) {
      String next = open.pop();
      List<String> steps = analysis.afford(next.length()) ? step(next, analysis) : List.of();
      if (steps.isEmpty()) {
        done.add(unmark(next));
      }
      for (int i = steps.size() - 1; i >= 0; i--) {
        open.push(steps.get(i));
      }
    }
    return done;
  }

  private static String unmark(String text) {
    return text.replace(Marks.OPEN, '{').replace(Marks.COMMA, ',').replace(Marks.CLOSE, '}');
  }

  /** Expands the first list or range; nothing if there is none. */
  private static List<String> step(String word, Analysis analysis) {
    List<Integer> cuts = firstPair(word);
    if (cuts.isEmpty()) {
      return List.of();
    }
    String before = word.substring(0, cuts.get(0));
    String after = word.substring(cuts.get(cuts.size() - 1) + 1);
    List<String> choices =
        IntStream.range(1, cuts.size())
            .mapToObj(i -> word.substring(cuts.get(i - 1) + 1, cuts.get(i)))
            .toList();
    Matcher range = RANGE.matcher(choices.get(0));
    choices = choices.size() == 1 && range.matches() ? range(range, analysis) : choices;
    return analysis.afford((long) choices.size() * (before.length() + after.length() + 1))
        ? choices.stream().map(choice -> before + choice + after).toList()
        : List.of();
  }

  /** The places of the braces and own commas of the list or range that opens first. */
  private static List<Integer> firstPair(String word) {
    List<Integer> first = List.of();
    ArrayDeque<List<Integer>> opened = new ArrayDeque<>();
    int comma = -1;
    int dots = -1;
    for (int i = 0; i < word.length() && (first.isEmpty() || !opened.isEmpty()); i++) {
      char c = word.charAt(i);
      List<Integer> cuts = opened.peek();
      dots = word.startsWith("..", i) ? i : dots;
      if (c == Marks.OPEN) {
        opened.push(new ArrayList<>(List.of(i)));
      } else if (cuts != null && c == Marks.COMMA) {
        cuts.add(i);
        comma = i;
      } else if (cuts != null && c == Marks.CLOSE) {
        // Bash also drops the braces around dots and an inner list, as in {../{a,b}}.
        boolean expands =
            cuts.size() > 1
                || Math.min(comma, dots) > cuts.get(0)
                || RANGE.matcher(word).region(cuts.get(0) + 1, i).matches();
        if (expands) {
          cuts.add(i);
          first = first.isEmpty() || cuts.get(0) < first.get(0) ? cuts : first;
        }
        // An outermost brace stays open for a later comma, as in {a},b}, unless it starts {}.
        if (expands || opened.size() > 1 || i == 1) {
          opened.pop();
        }
      }
    }
    return first;
  }

  private static List<String> range(Matcher range, Analysis analysis) {
    boolean letters = range.group(1) == null;
    long from = letters ? range.group(3).charAt(0) : Long.parseLong(range.group(1));
    long to = letters ? range.group(4).charAt(0) : Long.parseLong(range.group(2));
    long stride = range.group(5) == null ? 1 : Math.max(1, Long.parseLong(range.group(5)));
    long count = Math.abs(to - from) / stride + 1;
    if (!analysis.afford(Math.min(count, Integer.MAX_VALUE))) {
      return List.of();
    }
    LongStream values =
        LongStream.range(0, count).map(n -> from + n * (to < from ? -stride : stride));
    if (letters) {
      return values.mapToObj(letter -> Character.toString((int) letter)).toList();
    }
    List<String> ends = List.of(range.group(1), range.group(2));
    if (!Lists.any(ends, PADDED.asMatchPredicate())) {
      return values.mapToObj(Long::toString).toList();
    }
    String format = "%0" + Math.max(ends.get(0).length(), ends.get(1).length()) + "d";
    return values.mapToObj(number -> String.format(Locale.ROOT, format, number)).toList();
  }
}
