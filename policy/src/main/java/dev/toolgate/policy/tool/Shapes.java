package dev.toolgate.policy.tool;

/** What a string looks like, whatever its argument is called. */
final class Shapes {
  private static final int LONGEST_PATH = 4096;

  private Shapes() {}

  static boolean isWebUrl(String value) {
    return (startsWith(value, "http://") || startsWith(value, "https://"))
        && value.indexOf('\n') < 0;
  }

  static boolean isFileUrl(String value) {
    return startsWith(value.stripLeading(), "file:");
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
        || startsWith(path, "file:/")
        || (path.startsWith(":/", 1) && Character.isLetter(path.charAt(0)))
        || (path.indexOf(' ') < 0 && !path.contains("://") && hasDotFile(path));
  }

  private static boolean hasDotFile(String path) {
    return path.contains("/.")
        || (path.length() > 1 && path.charAt(0) == '.' && Character.isLetter(path.charAt(1)));
  }

  private static boolean startsWith(String value, String prefix) {
    return value.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
