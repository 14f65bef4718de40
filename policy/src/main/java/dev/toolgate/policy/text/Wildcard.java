package dev.toolgate.policy.text;

import dev.toolgate.policy.collect.Lists;
import java.util.List;

/** Matches text against a pattern whose wildcards are {@link Marks}, without recursion. */
public final class Wildcard {
  private Wildcard() {}

  /** A pattern in which only {@code *} is special. */
  public static String stars(String text) {
    return text.replace('*', Marks.ANY);
  }

  public static boolean matches(String pattern, String text) {
    if (endsOtherwise(pattern, text)) {
      return false;
    }
    int p = 0;
    int t = 0;
    int retryPattern = -1;
    int retryText = 0;
    while (t < text.length()) {
      if (p < pattern.length() && pattern.charAt(p) == Marks.ANY) {
        retryPattern = ++p;
        retryText = t;
        if (p == pattern.length()) {
          return true;
        }
        continue;
      }
      int next = p < pattern.length() ? step(pattern, p, text.charAt(t)) : -1;
      if (next >= 0) {
        p = next;
        t++;
      } else if (retryPattern >= 0) {
        p = retryPattern;
        t = ++retryText;
      } else {
        return false;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == Marks.ANY) {
      p++;
    }
    return p == pattern.length();
  }

  public static boolean matchesAny(List<String> patterns, String text) {
    return Lists.any(patterns, pattern -> matches(pattern, text));
  }

  /** Most patterns end in a plain character, and most texts in another. */
  private static boolean endsOtherwise(String pattern, String text) {
    char last = pattern.isEmpty() ? Marks.ANY : pattern.charAt(pattern.length() - 1);
    return last > Marks.LAST
        && last != ']'
        && (text.isEmpty() || text.charAt(text.length() - 1) != last);
  }

  /** Where the pattern goes on after taking one character, or -1 if it does not take it. */
  private static int step(String pattern, int at, char c) {
    char wanted = pattern.charAt(at);
    if (wanted != Marks.CLASS) {
      return wanted == c || wanted == Marks.ONE ? at + 1 : -1;
    }
    int i = at + 1;
    boolean negated = pattern.startsWith("!", i) || pattern.startsWith("^", i);
    int first = negated ? ++i : i;
    boolean found = false;
    for (; i < pattern.length() && (i == first || pattern.charAt(i) != ']'); i++) {
      char low = pattern.charAt(i);
      int named =
          low == Marks.CLASS && pattern.startsWith(":", i + 1) ? pattern.indexOf(":]", i) : -1;
      if (named > i) {
        // A named class such as [:alpha:] is taken to hold whatever lets the pattern match.
        found |= !negated;
        i = named + 1;
      } else if (pattern.startsWith("-", i + 1)
          && i + 2 < pattern.length()
          && pattern.charAt(i + 2) != ']') {
        found |= low <= c && c <= pattern.charAt(i + 2);
        i += 2;
      } else {
        found |= low == c;
      }
    }
    if (i == pattern.length()) {
      return c == '[' ? at + 1 : -1;
    }
    return found != negated ? i + 1 : -1;
  }
}
