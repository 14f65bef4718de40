package dev.toolgate.guardian.screen;

/**
 * Finds the lines of a PEM or PGP private key. Only lines that look like key material count, so a
 * command between the markers stays in sight, and a key with no end marker is still masked.
 */
final class PrivateKeys {
  private static final String BEGIN = "-----BEGIN ";
  private static final String PRIVATE = "PRIVATE KEY";

  /** Room for the headers of an encrypted key. */
  private static final int BEFORE_FIRST_LINE = 160;

  /** Room for the quotes, indentation or line numbers of a key in a source file. */
  private static final int BETWEEN_LINES = 32;

  private PrivateKeys() {}

  /** The first line of the key whose marker starts here, or zero. */
  static long firstLine(String text, int start) {
    if (text.startsWith(BEGIN, start)) {
      for (int i = start + BEGIN.length(); i < start + BEGIN.length() + 16; i++) {
        if (text.startsWith(PRIVATE, i)) {
          return line(text, i + PRIVATE.length(), BEFORE_FIRST_LINE, 16);
        }
      }
    }
    return 0;
  }

  static long nextLine(String text, int previousEnd) {
    return line(text, previousEnd, BETWEEN_LINES, 4);
  }

  private static long line(String text, int from, int room, int shortest) {
    int start = from;
    while (start < Math.min(from + room, text.length()) && !text.startsWith("-----END", start)) {
      int end = Chars.runEnd(text, start, text.length(), Chars.BASE64);
      boolean whole = end - start >= 16 || (end - start) % 4 == 0;
      if (whole && looksEncoded(text, start, end, shortest)) {
        return Spans.of(start, end);
      }
      start = Math.max(end, start + (text.charAt(start) == '\\' ? 2 : 1));
    }
    return 0;
  }

  /** Whether a range is Base64 of random bytes rather than a word or a path. */
  static boolean looksEncoded(String text, int start, int end, int shortest) {
    int slashes = 0;
    int unusual = 0;
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      if (!Chars.is(c, Chars.BASE64)) {
        return false;
      }
      slashes += c == '/' ? 1 : 0;
      unusual += c == '/' || Chars.is(c, Chars.LOWER) ? 0 : 1;
    }
    int length = end - start;
    return length >= shortest && slashes <= 2 + length / 8 && unusual * 4 >= length;
  }
}
