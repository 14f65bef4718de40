package dev.toolgate.upstream.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The last whole lines of a stream. A cut line is dropped, since half a secret cannot be masked.
 */
final class OutputTail {
  private static final int KEPT = 4096;

  private final byte[] ring = new byte[KEPT];
  private long written;

  synchronized void add(byte[] bytes, int length) {
    for (int i = Math.max(0, length - KEPT - 1); i < length; i++) {
      ring[(int) (written++ % KEPT)] = bytes[i];
    }
  }

  synchronized String text() {
    byte[] last = new byte[(int) Math.min(written, KEPT)];
    for (int i = 0; i < last.length; i++) {
      last[i] = ring[(int) ((written - last.length + i) % KEPT)];
    }
    String text = new String(last, UTF_8).replace("\r", "");
    return (written > KEPT ? (text + "\n").substring((text + "\n").indexOf('\n')) : text).strip();
  }
}
