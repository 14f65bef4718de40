package dev.toolgate.policy.destructive;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A program's arguments as options and operands, where most of its options are not described. */
final class CommandWords {
  /** The letters of a longer word, such as {@code -ojsonpath}, are likely a value's. */
  private static final int LONGEST_CLUSTER = 5;

  private static final Pattern OPTION = Pattern.compile("--?[A-Za-z]");

  private static final Set<String> OFF = Set.of("false", "f", "no", "n", "none", "off", "0", "");

  /**
   * How a program reads its options.
   *
   * @param values the options that take a value
   * @param flags the options that take none
   * @param whole whether an option is a whole word after one hyphen or two
   * @param ordered whether what follows the first operand may be data, although it has a hyphen
   */
  record Syntax(Set<String> values, Set<String> flags, boolean whole, boolean ordered) {}

  /**
   * A word that is no option.
   *
   * @param text as {@link #fold} gives it
   * @param doubtful whether it may instead be the value of the option before it
   */
  record Operand(int index, String text, boolean doubtful) {}

  /**
   * One option.
   *
   * @param value its value, or the word after it if that may be its value
   * @param on whether it is certain to be an option, and to be switched on
   * @param late whether an operand comes before it
   */
  record Option(String name, @Nullable String value, boolean on, boolean late) {}

  final List<Operand> operands = new ArrayList<>();
  final List<Option> options = new ArrayList<>();

  /** The operands and the options' values, as they were given. */
  final List<String> texts = new ArrayList<>();

  private final List<String> words;
  private final Syntax syntax;

  CommandWords(List<String> words, Syntax syntax) {
    this.words = words;
    this.syntax = syntax;
    boolean ended = false;
    boolean doubtful = false;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (ended || word.length() < 2 || word.charAt(0) != '-') {
        operands.add(new Operand(i, fold(word), doubtful));
        texts.add(word);
        doubtful = false;
      } else if (word.equals("--")) {
        ended = true;
        doubtful = false;
      } else {
        String open = option(i, true);
        doubtful = open != null && !syntax.flags().contains(open);
        if (open != null && syntax.values().contains(open) && i + 1 < words.size()) {
          texts.add(words.get(++i));
          // An option that takes a value in one subcommand may take none in another.
          if (OPTION.matcher(words.get(i)).lookingAt()) {
            option(i, false);
          }
          doubtful = false;
        }
      }
    }
  }

  /** A word as patterns see it: in lower case, with an ellipsis for what is not known. */
  static String fold(String word) {
    return Words.lower(Marks.show(word));
  }

  /** Gives the option's name if the next word may be its value. */
  private @Nullable String option(int index, boolean certain) {
    return words.get(index).startsWith("--") || syntax.whole()
        ? whole(index, certain)
        : cluster(index, certain);
  }

  private @Nullable String whole(int index, boolean certain) {
    String word = words.get(index);
    int equals = word.indexOf('=');
    String name = Words.lower(equals < 0 ? word : word.substring(0, equals));
    name = syntax.whole() && name.startsWith("--") ? name.substring(1) : name;
    return equals < 0
        ? open(name, index, certain)
        : attached(name, word.substring(equals + 1), certain);
  }

  /** Gives the last letter's option if the next word may be its value. */
  private @Nullable String cluster(int index, boolean certain) {
    String word = words.get(index);
    boolean plain = certain && word.length() <= LONGEST_CLUSTER;
    for (int at = 1; at < word.length() - 1; at++) {
      String name = "-" + word.charAt(at);
      if (word.charAt(at + 1) == '=') {
        return attached(name, word.substring(at + 2), certain);
      }
      if (syntax.values().contains(name)) {
        return attached(name, word.substring(at + 1), certain);
      }
      add(name, null, plain);
    }
    return open("-" + word.charAt(word.length() - 1), index, plain);
  }

  private @Nullable String attached(String name, String value, boolean certain) {
    texts.add(value);
    add(name, value, certain && !OFF.contains(Words.lower(value)) && !Marks.hasUnknown(value));
    return null;
  }

  private String open(String name, int index, boolean certain) {
    String next = index + 1 < words.size() ? words.get(index + 1) : null;
    add(name, next, certain && !"false".equalsIgnoreCase(next) && !"none".equalsIgnoreCase(next));
    return name;
  }

  private void add(String name, @Nullable String value, boolean on) {
    boolean late = !operands.isEmpty();
    options.add(new Option(name, value, on && !(late && syntax.ordered()), late));
  }
}
