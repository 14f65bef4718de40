package dev.toolgate.policy.destructive;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The alternatives that one word may be, such as {@code rm|delete-*}. */
final class WordPattern {
  private final Set<String> exact = new HashSet<>();
  private final List<String> wildcards = new ArrayList<>();
  private final boolean negated;
  private final boolean byParts;

  WordPattern(String text) {
    negated = text.startsWith("^");
    byParts = text.startsWith("~");
    for (String each : Words.split(text.substring(negated || byParts ? 1 : 0), '|')) {
      String pattern = Marks.glob(each).replace("\\" + Marks.ANY, "*");
      (Marks.hasGlob(pattern) ? wildcards : exact).add(pattern);
    }
  }

  boolean matches(String word) {
    return byParts ? hasPart(word) : is(word) != negated;
  }

  private boolean is(String word) {
    return exact.contains(word) || Wildcard.matchesAny(wildcards, word);
  }

  /** A word with any other sign, such as a path or an address, is a name and no subcommand. */
  private boolean hasPart(String word) {
    String parted = word.replace(':', '-').replace('_', '-');
    return parted.chars().allMatch(c -> c == '-' || Words.isNamePart((char) c))
        && Words.split(parted, '-').stream().anyMatch(this::is);
  }
}
