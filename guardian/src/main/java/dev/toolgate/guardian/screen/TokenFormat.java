package dev.toolgate.guardian.screen;

import dev.toolgate.policy.text.DataFile;
import java.util.List;

/** A well-known kind of token, from {@code token-formats.txt}. */
record TokenFormat(String prefix, int alphabet, int shortest) {
  static final List<TokenFormat> ALL =
      DataFile.lines(TokenFormat.class, "token-formats.txt").stream()
          .map(line -> line.split(" +", -1))
          .map(words -> new TokenFormat(words[0], alphabet(words[1]), Integer.parseInt(words[2])))
          .toList();

  private static int alphabet(String name) {
    return switch (name) {
      case "upper" -> Chars.UPPER | Chars.DIGIT;
      case "alnum" -> Chars.ALNUM;
      case "dashed" -> Chars.ALNUM | Chars.DASH;
      case "dotted" -> Chars.ALNUM | Chars.DASH | Chars.DOT;
      case "path" -> Chars.BASE64;
      default -> throw new IllegalArgumentException("unknown alphabet " + name);
    };
  }

  /** The span of the token that starts here, or zero. */
  long at(String text, int start) {
    if (!text.startsWith(prefix, start)) {
      return 0;
    }
    int body = start + prefix.length();
    int least = Chars.runEnd(text, body, body + shortest, alphabet);
    if (least - body < shortest || (prefix.length() <= 3 && !standsOut(text, start, least))) {
      return 0;
    }
    int end = Chars.runEnd(text, least, text.length(), alphabet);
    // A full stop ends the sentence, and a URL's host must stay readable.
    return Spans.of(
        prefix.indexOf('/') >= 0 ? body : start, text.charAt(end - 1) == '.' ? end - 1 : end);
  }

  /** A short prefix also occurs in ordinary names, such as "task-runner-with-a-long-name". */
  private boolean standsOut(String text, int start, int least) {
    boolean startsWord =
        !Chars.is(Chars.at(text, start - 1), Chars.ALNUM) || Chars.at(text, start - 2) == '\\';
    int body = start + prefix.length();
    int classes = Chars.classesIn(text, body, least);
    return startsWord
        && ((classes & Chars.DIGIT) != 0
            || (classes & (Chars.DASH | Chars.DOT)) == 0
            || (classes & Chars.LETTER) == Chars.LETTER);
  }
}
