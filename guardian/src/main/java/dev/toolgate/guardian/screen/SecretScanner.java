package dev.toolgate.guardian.screen;

import java.util.Arrays;
import java.util.Set;

/**
 * One pass over a text. A table of character pairs says where a secret could begin, so clean text
 * costs one look-up a character and no allocation.
 */
final class SecretScanner {
  private static final boolean[] WORTH_A_LOOK = new boolean[128 * 128];
  private static final TokenFormat[][] FORMATS = new TokenFormat[128][0];

  static {
    for (TokenFormat format : TokenFormat.ALL) {
      char first = format.prefix().charAt(0);
      WORTH_A_LOOK[pair(first, format.prefix().charAt(1))] = true;
      FORMATS[first] = Arrays.copyOf(FORMATS[first], FORMATS[first].length + 1);
      FORMATS[first][FORMATS[first].length - 1] = format;
    }
    for (char next = 0; next < 128; next++) {
      WORTH_A_LOOK[pair('=', next)] = true;
      WORTH_A_LOOK[pair(':', next)] = true;
    }
    for (PasswordOption option : PasswordOption.ALL) {
      WORTH_A_LOOK[pair('-', option.flag().charAt(1))] = true;
    }
    WORTH_A_LOOK[pair('-', '-')] = true;
    WORTH_A_LOOK[pair('-', 'u')] = true;
    WORTH_A_LOOK[pair('B', 'e')] = true;
  }

  private SecretScanner() {}

  /** Other characters alias ASCII ones here, which only costs a closer look. */
  private static int pair(char first, char second) {
    return (first & 127) << 7 | (second & 127);
  }

  /**
   * Returns its argument if that is clean.
   *
   * @param sparing whether the text is a result, whose source code and examples must stay usable
   * @param plainOptions short options that the parsed command shows to take no password
   */
  static String mask(String text, boolean sparing, Set<String> plainOptions) {
    Spans spans = null;
    for (int i = candidate(text, 0); i >= 0; i = candidate(text, i)) {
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

  private static int candidate(String text, int from) {
    for (int i = from, last = text.length() - 1; i < last; i++) {
      if (WORTH_A_LOOK[pair(text.charAt(i), text.charAt(i + 1))]) {
        return i;
      }
    }
    return -1;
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
