package dev.toolgate.policy.tool;

import dev.toolgate.policy.text.Words;

/** What a string looks like, whatever its argument is called. */
final class Shapes {
  private static final int LONGEST_PATH = 4096;

  private Shapes() {}

  static boolean isWebUrl(String value) {
    return (Words.startsWithIgnoreCase(value, "http://")
            || Words.startsWithIgnoreCase(value, "https://"))
        && value.indexOf('\n') < 0;
  }

  static boolean isFileUrl(String value) {
    return Words.startsWithIgnoreCase(value.stripLeading(), "file:");
  }

  /** Whether it starts as only a path does, or is one word with a dot file in it. */
  static boolean isPath(String value) {
    if (value.length() > LONGEST_PATH || value.indexOf('\n') >= 0) {
      return false;
    }
    String path = value.replace('\\', '/');
    return path.startsWith("/")
        || path.equals("~")
        || path.startsWith("~/")
        || path.startsWith("$HOME/")
        || path.startsWith("./")
        || path.startsWith("../")
        || Words.startsWithIgnoreCase(path, "file:/")
        || (path.startsWith(":/", 1) && Character.isLetter(path.charAt(0)))
        || (path.indexOf(' ') < 0 && !path.contains("://") && hasDotFile(path));
  }

  private static boolean hasDotFile(String path) {
    return path.contains("/.")
        || (path.length() > 1 && path.charAt(0) == '.' && Character.isLetter(path.charAt(1)));
  }
}
