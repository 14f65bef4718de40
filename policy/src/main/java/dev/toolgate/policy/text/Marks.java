package dev.toolgate.policy.text;

/**
 * Control characters that stand inside a word for what is not plain text. They keep a partly known
 * word a single string, which survives being cut, joined and parsed again.
 */
public final class Marks {
  /** An unquoted closing brace, while a word is being expanded. */
  public static final char CLOSE = '\0';

  /** A value from the environment, which the command did not choose. */
  public static final char AMBIENT = '\1';

  /** A value that the command computes as it runs. */
  public static final char COMPUTED = '\2';

  /** An unquoted {@code *}. */
  public static final char ANY = '\3';

  /** An unquoted {@code ?}. */
  public static final char ONE = '\4';

  /** An unquoted {@code [}. */
  public static final char CLASS = '\5';

  /** Where one word ends and the next begins, in an array or while a word is being expanded. */
  public static final char BREAK = '\6';

  /** An unquoted opening brace, while a word is being expanded. */
  public static final char OPEN = '\7';

  /** An unquoted comma, while a word is being expanded. */
  public static final char COMMA = '\10';

  public static final char LAST = COMMA;

  public static final String UNKNOWN = String.valueOf(COMPUTED);

  private static final int LONGEST_QUOTE = 120;

  private Marks() {}

  public static boolean isUnknown(char c) {
    return c == AMBIENT || c == COMPUTED;
  }

  public static boolean hasUnknown(String text) {
    return has(text, AMBIENT, COMPUTED);
  }

  public static boolean hasGlob(String text) {
    return has(text, ANY, CLASS);
  }

  public static boolean hasAny(String text) {
    return has(text, '\0', LAST);
  }

  private static boolean has(String text, char from, char to) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= to && c >= from) {
        return true;
      }
    }
    return false;
  }

  /** Outside text, with nothing in it that could pass for a mark. */
  public static String clean(String text) {
    for (char c = '\0'; c <= LAST && hasAny(text); c++) {
      text = text.replace(c, '\uFFFD');
    }
    return text;
  }

  /** Gives the wildcard characters their meaning. */
  public static String glob(String text) {
    String marked = text.replace('*', ANY).replace('?', ONE);
    return marked.indexOf('[') >= 0 && marked.indexOf(']') > 0
        ? marked.replace('[', CLASS)
        : marked;
  }

  /** Makes wildcards plain characters again. */
  public static String unglob(String text) {
    return hasGlob(text) ? text.replace(ANY, '*').replace(ONE, '?').replace(CLASS, '[') : text;
  }

  /** One name that the wildcards have matched, which is not a pattern to match again. */
  public static String matched(String text) {
    return text.indexOf(CLASS) >= 0 ? UNKNOWN : text.replace(ANY, COMPUTED).replace(ONE, COMPUTED);
  }

  /** The text as a person should see it. */
  public static String show(String text) {
    return hasAny(text)
        ? unglob(text).replace(AMBIENT, '…').replace(COMPUTED, '…').replace(BREAK, ' ')
        : text;
  }

  /**
   * The text in backticks, shortened for a message. It is cut between words if it can be, since
   * half a secret would no longer be recognised and masked.
   */
  public static String quote(String text) {
    if (text.length() <= LONGEST_QUOTE) {
      return '`' + show(text) + '`';
    }
    int cut = text.lastIndexOf(' ', LONGEST_QUOTE - 1);
    cut = cut > 0 ? cut : text.lastIndexOf('/', LONGEST_QUOTE - 1);
    return '`' + show(text.substring(0, cut > 0 ? cut + 1 : LONGEST_QUOTE)) + "…`";
  }
}
