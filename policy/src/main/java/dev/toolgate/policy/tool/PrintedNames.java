package dev.toolgate.policy.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads file names that are printed in colour, or in double quotes with C's escapes. */
final class PrintedNames {
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*+m");
  private static final Pattern QUOTING = Pattern.compile("\\\\([0-3][0-7]{2}|.)|\"");
  private static final String LETTERS = "abtnvfr";
  private static final char BELL = 7;

  private PrintedNames() {}

  static String withoutColour(String line) {
    return COLOUR.matcher(line).replaceAll("");
  }

  /** The line with each name as it is on the disk. A name with a quote in it is always quoted. */
  static String plain(String line) {
    // An octal escape is one byte of UTF-8, so the line is edited as bytes.
    String bytes = new String(withoutColour(line).getBytes(UTF_8), ISO_8859_1);
    String unquoted =
        QUOTING
            .matcher(bytes)
            .replaceAll(
                match ->
                    match.group(1) == null
                        ? ""
                        : Matcher.quoteReplacement(escaped(match.group(1))));
    return new String(unquoted.getBytes(ISO_8859_1), UTF_8);
  }

  private static String escaped(String code) {
    if (code.length() > 1) {
      return Character.toString(Integer.parseInt(code, 8));
    }
    return LETTERS.contains(code) ? Character.toString(BELL + LETTERS.indexOf(code)) : code;
  }
}
