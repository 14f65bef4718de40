package dev.toolgate.policy.text;

import java.util.List;

/** Matches text against a pattern whose wildcards are {@link Marks}, without recursion. */
public final class Wildcard {
  private Wildcard() {}

  /** A pattern in which only {@code *} is special. */
  public static String stars(String text) {
    return text.replace('*', Marks.ANY);
  }

  public static boolean matches(String pattern, String text) {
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
    for (String pattern : patterns) {
      if (matches(pattern, text)) {
        return true;
      }
    }
    return false;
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
