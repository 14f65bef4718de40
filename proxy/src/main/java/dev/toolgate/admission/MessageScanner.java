package dev.toolgate.admission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.limits.Limits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Map;

/**
 * Learns what it can of a message in constant memory: which request it answers, and how much memory
 * its tree would take. That is all that can be known of one that is too large or broken to parse.
 */
public final class MessageScanner {
  /** What a request takes whatever it says: its socket, its headers and its state in the gate. */
  public static final int OVERHEAD = 8 << 10;

  private static final int BYTES_PER_VALUE = 72;
  private static final int WORD = 18;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long TOPS = ONES << 7;

  private final StringBuilder word = new StringBuilder();
  private String key = "";
  private long depth;
  private boolean inString;
  private boolean escaped;
  private boolean answer;
  private long id;
  private boolean wide;
  private long values;
  private long bytes;
  private long stringStart;
  private long longestString;

  public void feed(byte[] chunk, int offset, int length) {
    int end = offset + length;
    for (int i = offset; i < end; i++, bytes++) {
      if (inString && (depth != 1 || word.length() == WORD)) {
        int from = i;
        i = skipText(chunk, i, end - 1);
        bytes += i - from;
      }
      if (chunk[i] == 0) {
        values++; // Only UTF-16 and UTF-32 have these bytes, and their strings cannot be told here.
      } else if (inString) {
        inString(chunk[i]);
      } else {
        between(chunk[i]);
      }
    }
  }

  /**
   * Passes over a string's text, eight bytes at a time. It stops at the closing quote, at a NUL,
   * and at an escaped {@code u} or backslash. A mask has the top bit of each byte that it marks.
   */
  private int skipText(byte[] chunk, int from, int end) {
    long carried = escaped ? 0x80 : 0;
    long seen = 0;
    int i = from;
    for (; i <= end - Long.BYTES; i += Long.BYTES) {
      long eight = (long) LONGS.get(chunk, i);
      long backslashes = marked(eight, '\\');
      long escapes = backslashes << 8 | carried;
      long stops =
          marked(eight, 0)
              | (marked(eight, '"') & ~escapes)
              | ((marked(eight, 'u') | backslashes) & escapes);
      if (stops != 0) {
        long stop = Long.lowestOneBit(stops);
        seen |= eight & (stop - 1);
        carried = escapes & stop;
        i += Long.numberOfTrailingZeros(stop) / 8;
        break;
      }
      seen |= eight;
      carried = backslashes >>> 56;
    }
    wide |= (seen & TOPS) != 0;
    escaped = carried != 0;
    return i;
  }

  private static long marked(long eight, int wanted) {
    long differences = eight ^ (wanted * ONES);
    return ~(((differences & ~TOPS) + ~TOPS) | differences) & TOPS;
  }

  private void inString(byte b) {
    if (b == '"' && !escaped) {
      inString = false;
      longestString = Math.max(longestString, bytes - stringStart);
    } else {
      wide |= b < 0 || (escaped && b == 'u');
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
    if (key.equals("id") && isNumber(word)) {
      id = Long.parseLong(word, 0, word.length(), 10);
    }
    key = "";
    word.setLength(0);
  }

  private static boolean isNumber(CharSequence word) {
    for (int i = 0; i < word.length(); i++) {
      if (word.charAt(i) < '0' || word.charAt(i) > '9') {
        return false;
      }
    }
    return !word.isEmpty();
  }

  /** The id of the request that this answers, or 0 if that is not known yet. */
  public long answers() {
    return answer ? id : 0;
  }

  /**
   * The heap that a request takes, with the copies that are made to record and to send it, once it
   * has at least this length.
   */
  public long requestCost(long length) {
    return OVERHEAD + (wide ? 6 : 4) * Math.max(bytes, length) + nodes(Limits.REQUEST_JSON_TOKENS);
  }

  /**
   * The heap that parsing a result takes. The parser holds two more copies of the string that it is
   * reading, and one character past Latin-1 doubles the size of a string.
   */
  public long resultCost() {
    return (wide ? 2 * bytes + 4 * longestString : bytes + 3 * longestString)
        + nodes(Limits.RESULT_JSON_TOKENS);
  }

  /** The heap that a tree takes. */
  public static long cost(JsonNode node) {
    long cost = BYTES_PER_VALUE + (node.isTextual() ? cost(node.textValue()) : 0);
    cost += node.isNumber() ? node.asText().length() : 0;
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      cost += BYTES_PER_VALUE + cost(member.getKey());
    }
    for (JsonNode child : node) {
      cost += cost(child);
    }
    return cost;
  }

  private static long cost(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xff) {
        return 2L * text.length();
      }
    }
    return text.length();
  }

  /** The parser gives up at the limit, so more values than that cost nothing. */
  private long nodes(int limit) {
    return BYTES_PER_VALUE * Math.min(values, limit);
  }
}
