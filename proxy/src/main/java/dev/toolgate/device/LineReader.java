package dev.toolgate.device;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Splits a stream into lines, without holding more of one than its reader wants. */
final class LineReader {
  private LineReader() {}

  /** Takes a line piece by piece. */
  interface Pieces {
    void take(byte[] bytes, int offset, int length, boolean last);
  }

  static void split(InputStream in, Pieces pieces) throws IOException {
    byte[] buffer = new byte[32 << 10];
    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
      for (int start = 0, end = 0; start < length; start = ++end) {
        while (end < length && buffer[end] != '\n') {
          end++;
        }
        pieces.take(buffer, start, end - start, end < length);
      }
    }
    pieces.take(buffer, 0, 0, true);
  }

  /** Gives each line that is not empty. One over the limit is cut to one byte more than that. */
  static Pieces bounded(int limit, Consumer<byte[]> lines) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    return (bytes, offset, length, last) -> {
      line.write(bytes, offset, Math.min(length, limit + 1 - line.size()));
      if (last) {
        if (line.size() > 1) {
          lines.accept(line.toByteArray());
        }
        line.reset();
      }
    };
  }
}
