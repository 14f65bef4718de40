package dev.toolgate.device;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Splits the client's stream into lines of a bounded length. */
final class Lines {
  private Lines() {}

  /**
   * @param tooLong is given the start of a longer line
   */
  static void read(InputStream in, int limit, Consumer<byte[]> lines, Consumer<byte[]> tooLong)
      throws IOException {
    byte[] buffer = new byte[32 << 10];
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
      int start = 0;
      for (int i = 0; i < length; i++) {
        if (buffer[i] == '\n') {
          append(line, buffer, start, i, limit);
          deliver(line, limit, lines, tooLong);
          line = new ByteArrayOutputStream();
          start = i + 1;
        }
      }
      append(line, buffer, start, length, limit);
    }
    deliver(line, limit, lines, tooLong);
  }

  private static void append(
      ByteArrayOutputStream line, byte[] from, int start, int end, int limit) {
    line.write(from, start, Math.min(end - start, limit + 1 - line.size()));
  }

  private static void deliver(
      ByteArrayOutputStream line, int limit, Consumer<byte[]> lines, Consumer<byte[]> tooLong) {
    if (line.size() > limit) {
      tooLong.accept(line.toByteArray());
    } else if (line.size() > 1) {
      lines.accept(line.toByteArray());
    }
  }
}
