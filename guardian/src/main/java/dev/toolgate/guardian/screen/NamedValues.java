package dev.toolgate.guardian.screen;

import static dev.toolgate.guardian.screen.Chars.at;

import java.util.List;

/**
 * Finds a secret by what stands before it: {@code KEY=value}, {@code key: value}, {@code --key
 * value}, or a user name. Each method gives a span, or zero.
 *
 * <p>After a space, a value is a word of its own, which could be a program or a file: {@code sudo
 * -p password: reboot}. There it is masked only if it looks like no ordinary word.
 */
final class NamedValues {
  /** How much of a value is examined, which keeps the time for a text linear. */
  private static final int SAMPLE = 96;

  private static final List<String> SCHEMES = List.of("Bearer ", "Basic ", "Token ", "Bot ");
  private static final List<String> LITERALS =
      List.of("true", "false", "null", "none", "undefined");

  private NamedValues() {}

  /** If {@code sparing}, as for source code, only a variable or a random-looking value counts. */
  static long afterSeparator(String text, int separator, boolean sparing) {
    int nameEnd = separator - (at(text, separator - 1) == ' ' ? 1 : 0);
    nameEnd -= Chars.isQuote(at(text, nameEnd - 1)) ? (at(text, nameEnd - 2) == '\\' ? 2 : 1) : 0;
    if (!SecretNames.endsAt(text, nameEnd)) {
      return 0;
    }
    boolean spaced = at(text, separator + 1) == ' ';
    boolean variable =
        text.charAt(separator) == '=' && Chars.is(at(text, nameEnd - 2), Chars.UPPER | Chars.DASH);
    return value(text, separator + (spaced ? 2 : 1), spaced, sparing && (spaced || !variable));
  }

  static long afterOption(String text, int dashes, boolean sparing) {
    int end = Chars.runEnd(text, dashes, dashes + 40, Chars.ALNUM | Chars.DASH);
    int value = Chars.gapEnd(text, end);
    if (value == end || at(text, value) == '-') {
      return 0;
    }
    if (endsPasswordOption(text, end)) {
      return password(text, value, true, sparing);
    }
    return SecretNames.endsAt(text, end) ? value(text, value, true, sparing) : 0;
  }

  static boolean endsPasswordOption(String text, int end) {
    return text.startsWith("password", end - 8) || text.startsWith("--pass", end - 6);
  }

  /**
   * What an option takes for a password. It counts as quoted, since a command is also shown with
   * its quotes removed.
   */
  static long password(String text, int from, boolean ownWord, boolean sparing) {
    // This is how a quote opens within `sh -c '...'`.
    int start = from + (text.startsWith("'\\''", from) ? 3 : 0);
    int end = Chars.runEnd(text, start, start + SAMPLE, Chars.INERT);
    return value(text, start, ownWord && (end == start || isPlain(text, start, end)), sparing);
  }

  private static boolean isPlain(String text, int start, int end) {
    return (Chars.classesIn(text, start, end) & ~(Chars.LOWER | Chars.DASH)) == 0;
  }

  /** A header's value without its name, as in {@code {"X-Auth": "Bearer ..."}}. */
  static long afterBearer(String text, int start) {
    return text.startsWith("Bearer ", start) ? value(text, start + 7, true, true) : 0;
  }

  /** The password of {@code curl -u name:password}. */
  static long afterUser(String text, int dash) {
    int name = text.startsWith("-u ", dash) ? 3 : text.startsWith("-user ", dash) ? 6 : 0;
    if (name == 0) {
      return 0;
    }
    int from = dash + name + (Chars.isQuote(at(text, dash + name)) ? 1 : 0);
    int colon = Chars.runEnd(text, from, from + SAMPLE, Chars.ALNUM | Chars.DASH | Chars.DOT);
    return at(text, colon) == ':' ? value(text, colon + 1, true, false) : 0;
  }

  /** The password of {@code scheme://name:password@host}, or a token in the name's place. */
  static long inUrl(String text, int colon) {
    int authority = colon + 3;
    int password = -1;
    int sign = -1;
    for (int i = authority; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= ' ' || "/?#\\\"'".indexOf(c) >= 0) {
        break;
      }
      password = c == ':' && password < 0 ? i + 1 : password;
      sign = c == '@' ? i : sign;
    }
    if (password >= 0 && password < sign) {
      return Spans.of(password, Chars.runEnd(text, password, sign, Chars.INERT));
    }
    boolean token =
        sign - authority >= 20 && Chars.runEnd(text, authority, sign, Chars.ALNUM) == sign;
    return token ? Spans.of(authority, sign) : 0;
  }

  static long value(String text, int from, boolean ownWord, boolean onlyRandom) {
    int start = from + (at(text, from) == '\\' && Chars.isQuote(at(text, from + 1)) ? 1 : 0);
    boolean marked = Chars.isQuote(at(text, start));
    start += marked ? 1 : 0;
    boolean afterScheme = false;
    for (int i = 0; i < SCHEMES.size() && !afterScheme; i++) {
      String scheme = SCHEMES.get(i);
      afterScheme = text.regionMatches(true, start, scheme, 0, scheme.length());
      start += afterScheme ? scheme.length() : 0;
    }
    int sample = Chars.runEnd(text, start, start + SAMPLE, Chars.INERT);
    if (sample - start < 3 || at(text, sample) == '(' || isNoSecret(text, start, sample)) {
      return 0;
    }
    // In source code, a bare word before these is a name or a type: (secret: Uint8Array, ...).
    String afterName = ownWord ? ",)[<;" : ",)[<";
    if (onlyRandom && !marked && !afterScheme && afterName.indexOf(at(text, sample)) >= 0) {
      return 0;
    }
    if (onlyRandom && isSetting(text, start, sample)) {
      return 0;
    }
    boolean plain = isPlain(text, start, sample);
    boolean surelyValue = !(ownWord || afterScheme) || ((marked || afterScheme) && !plain);
    boolean secret = looksRandom(text, start, sample) || (surelyValue && !onlyRandom);
    return secret ? Spans.of(start, valueEnd(text, start)) : 0;
  }

  /** A cookie or a comparison, such as {@code theme=2}, whose own value is no secret. */
  private static boolean isSetting(String text, int start, int end) {
    for (int i = start; i < end - 1; i++) {
      if (text.charAt(i) == '=' && text.charAt(i + 1) != '=') {
        return !looksRandom(text, i + 1, end) && !looksRandom(text, start, i);
      }
    }
    return false;
  }

  /** Stops at {@code @host.name}, which says where a command sends something. */
  private static int valueEnd(String text, int start) {
    int sign = -1;
    int end = start;
    while (Chars.is(at(text, end), Chars.INERT)) {
      char c = text.charAt(end);
      if (sign > start && (c == '.' || c == ':')) {
        return sign;
      }
      sign = c == '@' ? end : sign;
      end++;
    }
    return end;
  }

  static boolean looksRandom(String text, int start, int end) {
    int classes = Chars.classesIn(text, start, end);
    boolean digits = (classes & Chars.DIGIT) != 0 && (classes & Chars.LETTER) != 0;
    // A short word with a dot in it is a file or a field: "python3.12", "user1.password".
    return digits && end - start >= ((classes & Chars.DOT) == 0 ? 8 : 24);
  }

  /** Literals, comparisons, and paths, which say what a command touches. */
  private static boolean isNoSecret(String text, int start, int end) {
    for (int i = 0; i < LITERALS.size(); i++) {
      String literal = LITERALS.get(i);
      if (literal.length() == end - start
          && text.regionMatches(true, start, literal, 0, end - start)) {
        return true;
      }
    }
    for (int i = start; i < end; i++) {
      if (text.startsWith("..", i) || text.startsWith("://", i)) {
        return true;
      }
    }
    char first = text.charAt(start);
    return first == '='
        || first == ':'
        || text.startsWith("~/", start)
        || text.startsWith("./", start)
        || (first == '/' && !PrivateKeys.looksEncoded(text, start, end, 32));
  }
}
