package dev.toolgate.upstream.link;

/**
 * Learns what it can of a message in constant memory: which request it answers, and how much memory
 * its tree would take. That is all that can be known of one that is too large or broken to parse.
 */
final class MessageScanner {
  private static final int BYTES_PER_VALUE = 72;
  private static final int WORD = 18;

  private final StringBuilder word = new StringBuilder();
  private String key = "";
  private long depth;
  private boolean inString;
  private boolean escaped;
  private boolean answer;
  private long id;
  private long values;
  private long bytes;
  private long stringStart;
  private long longestString;

  void feed(byte[] chunk, int offset, int length) {
    for (int i = offset; i < offset + length; i++, bytes++) {
      if (inString) {
        inString(chunk[i]);
      } else {
        between(chunk[i]);
      }
    }
  }

  private void inString(byte b) {
    if (b == '"' && !escaped) {
      inString = false;
      longestString = Math.max(longestString, bytes - stringStart);
    } else {
      escaped = b == '\\' && !escaped;
      note(b);
    }
  }

  private void between(byte b) {
    switch (b) {
      case '"' -> {
        inString = true;
        stringStart = bytes;
      }
      case '{', '[' -> {
        depth++;
        values++;
      }
      case ':' -> {
        values++;
        if (depth == 1) {
          key = word.toString();
          answer |= key.equals("result") || key.equals("error");
          word.setLength(0);
        }
      }
      case ',' -> {
        values++;
        endOfMember();
      }
      case '}', ']' -> {
        endOfMember();
        depth--;
      }
      case ' ', '\t', '\r', '\n' -> {}
      default -> note(b);
    }
  }

  private void note(byte b) {
    if (depth == 1 && word.length() < WORD) {
      word.append((char) b);
    }
  }

  private void endOfMember() {
    if (depth != 1) {
      return;
    }
    if (key.equals("id") && !word.isEmpty() && word.chars().allMatch(c -> c >= '0' && c <= '9')) {
      id = Long.parseLong(word.toString());
    }
    key = "";
    word.setLength(0);
  }

  /** The id of the request that this answers, or 0 if that is not known yet. */
  long answers() {
    return answer ? id : 0;
  }

  /**
   * Roughly the heap that parsing takes. While it reads a string, the parser holds three copies of
   * it, some with wider characters.
   */
  long heapNeeded() {
    return bytes + 4 * longestString + BYTES_PER_VALUE * values;
  }
}
