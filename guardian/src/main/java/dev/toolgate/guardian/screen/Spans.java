package dev.toolgate.guardian.screen;

/** Builds a text in which some spans, given from left to right, are masked. */
final class Spans {

  private final String text;
  private final StringBuilder masked = new StringBuilder();
  private int copied;

  Spans(String text) {
    this.text = text;
  }

  /** A span is two indexes in a long, so that looking for one allocates nothing. Zero is none. */
  static long of(int start, int end) {
    return end > start ? (long) start << 32 | end : 0;
  }

  static int start(long span) {
    return (int) (span >>> 32);
  }

  static int end(long span) {
    return (int) span;
  }

  void mask(long span) {
    masked.append(text, copied, Math.max(copied, start(span))).append(Secrets.MASK);
    copied = end(span);
  }

  String finish() {
    return masked.append(text, copied, text.length()).toString();
  }
}
