package dev.toolgate.text;

/** Shows an agent's text to a person so that nothing in it is hidden or reordered. */
public final class Visible {
  private Visible() {}

  /** Writes each invisible character as {@code ‹U+202E›}. Line feeds and tabs stay. */
  public static String of(String text) {
    return escape(text, true);
  }

  /** As {@link #of}, with line feeds and tabs shown too. */
  public static String line(String text) {
    return escape(text, false);
  }

  /** One line, of at most so many of the text's characters and an ellipsis. */
  public static String shortened(String text, int most) {
    return text.length() <= most ? line(text) : line(text.substring(0, most)) + "…";
  }

  /** Whether a character is a control, changes direction, or is drawn as nothing or as a space. */
  public static boolean isInvisible(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.PRIVATE_USE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      case Character.SPACE_SEPARATOR -> c != ' ';
      default -> isBlankGlyph(c);
    };
  }

  /** Whether {@link #of} writes the character out, or without the layout, {@link #line}. */
  public static boolean isEscaped(int c, boolean keepLayout) {
    return isInvisible(c) && !(keepLayout && (c == '\n' || c == '\t'));
  }

  /** Unicode's other default-ignorable code points, and the empty Braille cell. */
  private static boolean isBlankGlyph(int c) {
    return c == 0x34F
        || c == 0x115F
        || c == 0x1160
        || c == 0x17B4
        || c == 0x17B5
        || (c >= 0x180B && c <= 0x180F)
        || c == 0x2065
        || c == 0x2800
        || c == 0x3164
        || (c >= 0xFE00 && c <= 0xFE0F)
        || c == 0xFFA0
        || (c >= 0xFFF0 && c <= 0xFFF8)
        || (c >= 0xE0000 && c <= 0xE0FFF);
  }

  private static String escape(String text, boolean keepLayout) {
    StringBuilder shown = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              if (isEscaped(c, keepLayout)) {
                shown.append(String.format("‹U+%04X›", c));
              } else {
                shown.appendCodePoint(c);
              }
            });
    return shown.toString();
  }
}
