package dev.toolgate.config.client;

/** Keeps a file's kind of line end in what is added to it. */
final class LineEnds {
  private LineEnds() {}

  static String matching(String lines, String file) {
    return lines.replaceAll("\r?\n", file.contains("\r\n") ? "\r\n" : "\n");
  }
}
