package dev.toolgate.policy.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small operations on words that the rest of the engine shares. */
public final class Words {
  private Words() {}

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** The pieces between separators, without the empty ones. */
  public static List<String> split(String text, char separator) {
    List<String> pieces = new ArrayList<>();
    for (int from = 0; from < text.length(); ) {
      int to = text.indexOf(separator, from);
      to = to < 0 ? text.length() : to;
      if (to > from) {
        pieces.add(text.substring(from, to));
      }
      from = to + 1;
    }
    return pieces;
  }

  public static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** Whether a variable's name may hold the character. */
  public static boolean isNamePart(char c) {
    return isLetter(c) || isDigit(c) || c == '_';
  }

  /** Where the run of name characters that starts at {@code from} ends. */
  public static int nameEnd(String text, int from) {
    int at = from;
    while (at < text.length() && isNamePart(text.charAt(at))) {
      at++;
    }
    return at;
  }

  public static boolean hasSpace(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == ' ' || c == '\n' || c == '\t') {
        return true;
      }
    }
    return false;
  }

  public static boolean startsWithIgnoreCase(String text, String prefix) {
    return text.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  /** What follows the last slash of either kind. */
  public static String baseName(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  /** The word between single quotes, as a POSIX shell reads it back. */
  public static String singleQuoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  /** The word for a POSIX shell, quoted only if it has to be. */
  public static String forShell(String word) {
    return word.matches("[\\w/.+-]+") ? word : singleQuoted(word);
  }

  /** The path with the home in place of a leading {@code ~} or {@code $HOME}. */
  public static String withHome(String path, String home) {
    return path.replaceFirst("^(~|\\$HOME)(?=/|$)", Matcher.quoteReplacement(home));
  }

  /** The enum constant that prints as this word, if there is one. */
  public static <E extends Enum<E>> Optional<E> find(Class<E> type, @Nullable String word) {
    return Stream.of(type.getEnumConstants())
        .filter(each -> each.toString().equals(word))
        .findFirst();
  }

  /** The enum constant that a data file spells in lower case with hyphens. */
  public static <E extends Enum<E>> E constant(Class<E> type, String word) {
    return Enum.valueOf(type, word.replace('-', '_').toUpperCase(Locale.ROOT));
  }
}
