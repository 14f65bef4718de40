package dev.toolgate.guardian.screen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** One pass over a text, which skips to where a secret, or the end of a secret's name, could be. */
final class SecretScanner {
  /** How many places lie from the last but one letter of a name to its separator, at most. */
  private static final int REACH = 6;

  private static final Prefilter STARTS = starts();
  private static final int SHORTEST_TOKEN =
      TokenFormat.ALL.stream()
          .mapToInt(format -> format.prefix().length() + format.shortest())
          .min()
          .orElseThrow();

  private static final TokenFormat[][] FORMATS = new TokenFormat[128][0];

  static {
    for (TokenFormat format : TokenFormat.ALL) {
      char first = format.prefix().charAt(0);

      FORMATS[first] = Arrays.copyOf(FORMATS[first], FORMATS[first].length + 1);
      FORMATS[first][FORMATS[first].length - 1] = format;
    }
  }

  private SecretScanner() {}

  private static Prefilter starts() {
    List<String> literals = new ArrayList<>(List.of("://", "Bearer "));
    TokenFormat.ALL.forEach(format -> literals.add(format.prefix()));
    List<List<String>> patterns = new ArrayList<>();
    patterns.add(List.of("-", "-u" + PasswordOption.LETTERS));
    for (String ending : SecretNames.ENDINGS) {
      String before = Chars.bothCases(ending.charAt(ending.length() - 2)) + "-_";
      String last = Chars.bothCases(ending.charAt(ending.length() - 1));
      // A quote, which may be escaped, and a space may stand between a name and its separator.
      patterns.add(List.of(before, last, ":="));
      patterns.add(List.of(before, last, "\"' ", ":="));
      patterns.add(List.of(before, last, "\"'\\", "\"' ", ":= "));
    }
    return new Prefilter(literals, patterns, false);
  }

  /**
   * Returns its argument if that is clean.
   *
   * @param sparing whether the text is a result, whose source code and examples must stay usable
   * @param plainOptions short options that the parsed command shows to take no password
   */
  static String mask(String text, boolean sparing, Set<String> plainOptions) {
    if (text.length() < SHORTEST_TOKEN && isOneWord(text)) {
      return text;
    }
    Spans spans = null;
    Prefilter.Search starts = STARTS.in(text);
    int found = starts.next(0);
    for (int i = found; i < text.length() - 1; ) {
      // A name's pattern starts before its separator, so the places after a find are looked at too.
      if (i >= found + REACH) {
        found = starts.next(i - REACH + 1);
        i = Math.max(i, found);
        continue;
      }
      long span = PrivateKeys.firstLine(text, i);
      boolean key = span != 0;
      span = key ? span : secretAt(text, i, sparing);
      if (span != 0 && !key && sparing) {
        span = toClosingQuote(text, span);
        span = Placeholders.at(text, span) ? 0 : span;
      } else if (span != 0 && text.charAt(i) == '-' && !plainOptions.isEmpty()) {
        span = plainOptions.contains(text.substring(i, Spans.end(span))) ? 0 : span;
      }
      i++;
      while (span != 0) {
        spans = spans == null ? new Spans(text) : spans;
        spans.mask(span);
        i = Spans.end(span);
        span = key ? PrivateKeys.nextLine(text, i) : 0;
      }
    }
    return spans == null ? text : spans.finish();
  }

  /** Most keys and values are such a word, in which only a token could be a secret. */
  private static boolean isOneWord(String text) {
    return Chars.runEnd(text, 0, text.length(), Chars.ALNUM) == text.length();
  }

  /** Nobody approves a result, so there a mask may cover the signs in a quoted value too. */
  private static long toClosingQuote(String text, long span) {
    char quote = Chars.at(text, Spans.start(span) - 1);
    for (int i = Spans.end(span); Chars.isQuote(quote) && i < Spans.end(span) + 64; i++) {
      char c = Chars.at(text, i);
      if (c == quote) {
        return Spans.of(Spans.start(span), i);
      }
      if (c <= ' ' || c == '\\' || text.startsWith("${", i)) {
        break;
      }
    }
    return span;
  }

  private static long secretAt(String text, int i, boolean sparing) {
    char c = text.charAt(i);
    long span =
        switch (c) {
          case ':', '=' ->
              text.startsWith("://", i)
                  ? NamedValues.inUrl(text, i)
                  : NamedValues.afterSeparator(text, i, sparing);
          case '-' ->
              switch (text.charAt(i + 1)) {
                case '-' -> NamedValues.afterOption(text, i, sparing);
                case 'u' -> NamedValues.afterUser(text, i);
                default -> PasswordOption.password(text, i, sparing);
              };
          case 'B' -> NamedValues.afterBearer(text, i);
          default -> 0;
        };
    if (span != 0 && text.startsWith("-----", Spans.start(span))) {
      // KEY="-----BEGIN ...": the marker must stay for the key's lines to be found.
      return 0;
    }
    TokenFormat[] formats = FORMATS[c & 127];
    for (int f = 0; span == 0 && f < formats.length; f++) {
      span = formats[f].at(text, i);
    }
    return span;
  }
}
