package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Marks;

/** Backslash escapes, as in {@code $'...'}, {@code printf} and {@code echo -e}. */
public final class Escapes {
  private static final String NAMES = "abeEfnrtv\\'\"?";
  private static final String MEANINGS = "\uFFFD\uFFFD\33\33\f\n\r\t\13\\'\"?";

  private Escapes() {}

  public static String resolve(String text) {
    StringBuilder out = new StringBuilder(text.length());
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at++);
      char next = at < text.length() ? text.charAt(at) : ' ';
      if (c != '\\') {
        out.append(c);
      } else if (NAMES.indexOf(next) >= 0) {
        out.append(MEANINGS.charAt(NAMES.indexOf(next)));
        at++;
      } else if (next == 'c' && at + 1 < text.length()) {
        append(text.charAt(at + 1) & 0x1f, out);
        at += 2;
      } else if (next == 'x' || next == 'u' || next == 'U') {
        at = number(text, at + 1, 16, next == 'x' ? 2 : next == 'u' ? 4 : 8, out);
      } else if (next >= '0' && next <= '7') {
        at = number(text, at, 8, 3, out);
      } else {
        out.append(c);
      }
    }
    return out.toString();
  }

  private static int number(String text, int from, int radix, int digits, StringBuilder out) {
    int value = 0;
    int at = from;
    for (;
        at < Math.min(text.length(), from + digits)
            && text.charAt(at) < 128
            && Character.digit(text.charAt(at), radix) >= 0;
        at++) {
      value = value * radix + Character.digit(text.charAt(at), radix);
    }
    if (at == from) {
      out.append(text, from - 2, from);
    } else {
      append(radix == 8 ? value & 0xff : value, out);
    }
    return at;
  }

  private static void append(int code, StringBuilder out) {
    out.appendCodePoint(
        Character.isValidCodePoint(code) && (code == 0 || code > Marks.LAST) ? code : 0xFFFD);
  }
}
