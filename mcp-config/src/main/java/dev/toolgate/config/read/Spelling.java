package dev.toolgate.config.read;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words a message about a name that is not among the known ones. */
public final class Spelling {
  private static final Pattern HARMLESS = Pattern.compile("[\\p{L}\\p{N}_.@/ -]{0,24}");
  private static final int LISTED = 24;

  private Spelling() {}

  /**
   * Quotes only a short, plain start: a slip such as {@code {token:abc}} puts a secret in a key.
   */
  static String quote(String word) {
    Matcher start = HARMLESS.matcher(word);
    if (start.matches()) {
      return '"' + word + '"';
    }
    String plain = start.lookingAt() ? start.group() : "";
    return '"' + (plain.length() < 24 ? plain : plain.substring(0, 4)) + "...\"";
  }

  /** The known name that is fewest slips away, if that is fewer than {@code limit}. */
  public static Optional<String> nearest(String word, Collection<String> known, int limit) {
    String nearest = null;
    int least = limit;
    for (String candidate : known) {
      int distance = distance(simple(word), simple(candidate));
      if (distance < least) {
        least = distance;
        nearest = candidate;
      }
    }
    return Optional.ofNullable(nearest);
  }

  static String advice(String word, Collection<String> known) {
    String expected =
        known.isEmpty()
            ? "none is defined"
            : "expected one of "
                + String.join(", ", known.stream().limit(LISTED).toList())
                + (known.size() > LISTED ? ", ..." : "");
    return expected
        + nearest(word, known, Math.max(2, word.length() / 3 + 1))
            .map(name -> ". Did you mean " + name + "?")
            .orElse("");
  }

  private static String simple(String word) {
    return word.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  /** Edit distance, with two swapped neighbours as one slip. */
  private static int distance(String a, String b) {
    if (Math.abs(a.length() - b.length()) > 8) {
      return Math.max(a.length(), b.length());
    }
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
