package dev.toolgate.policy.path;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;

/** The names in a normal path, and the forms in which file systems take two names for one. */
final class Segments {
  private Segments() {}

  /** The path's names in one letter case. A drive or an unknown start is the first of them. */
  static List<String> of(String path) {
    return Words.split(fold(path), '/');
  }

  static String fold(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return Words.lower(
            Normalizer.normalize(text, Normalizer.Form.NFC).toUpperCase(Locale.ROOT));
      }
    }
    return Words.lower(text);
  }

  /**
   * The name that Windows would open: without a stream, or final dots and spaces. An unknown piece
   * beside known text may be empty, so it is left out too.
   */
  static String bare(String name) {
    int colon = name.indexOf(':');
    int end = colon > 1 ? colon : name.length();
    while (end > 1 && ". \r".indexOf(name.charAt(end - 1)) >= 0) {
      end--;
    }
    String bare = name.substring(0, end);
    if (Marks.hasUnknown(bare)) {
      bare = bare.replace(Marks.UNKNOWN, "").replace(String.valueOf(Marks.AMBIENT), "");
    }
    return bare.isEmpty() ? name : bare;
  }

  /** Whether a normal path is the directory or lies inside it; letter case counts on POSIX only. */
  private static boolean within(String path, String directory) {
    int length = directory.length();
    return directory.equals("/")
        ? path.startsWith("/")
        : path.regionMatches(PathNames.hasDrive(directory), 0, directory, 0, length)
            && (path.length() == length || path.charAt(length) == '/');
  }

  static boolean withinAny(String path, List<String> directories) {
    for (String directory : directories) {
      if (within(path, directory)) {
        return true;
      }
    }
    return false;
  }

  static String child(String directory, String name) {
    return directory.endsWith("/") ? directory + name : directory + '/' + name;
  }
}
