package dev.toolgate.guardian.screen;

/** Reads a list of words as the command line that they make, to mask a {@link PasswordOption}. */
final class ListedCommand {
  private final StringBuilder line = new StringBuilder();

  /** Whether the last word was a short option alone. */
  private boolean afterOption;

  /** Starts a list. The program may stand apart from it, or be empty. */
  void begin(String program) {
    line.setLength(0);
    append(program);
  }

  /** Takes the next word, and returns it with any password masked. */
  String next(String word) {
    String masked = word;
    if (afterOption || word.startsWith("-")) {
      int start = line.length();
      String text = line + word;
      long span = PasswordOption.password(text, afterOption ? start - 3 : start, false);
      span = span == 0 && afterOption ? PasswordOption.password(text, start, false) : span;
      if (span != 0) {
        Spans spans = new Spans(text);
        spans.mask(span);
        masked = spans.finish().substring(start);
      }
    }
    append(word);
    return masked;
  }

  private void append(String word) {
    if (line.length() > 2 * PasswordOption.REACH) {
      line.delete(0, line.length() - PasswordOption.REACH);
    }
    // Any other word would have been quoted, and names no program.
    boolean bare = Chars.runEnd(word, 0, PasswordOption.REACH, Chars.INERT) == word.length();
    line.append(bare ? word : "_").append(' ');
    afterOption = bare && word.length() == 2 && word.charAt(0) == '-';
  }
}
