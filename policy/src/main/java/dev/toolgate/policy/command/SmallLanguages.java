package dev.toolgate.policy.command;

import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.text.Marks;
import java.util.regex.Pattern;

/**
 * The scripts of {@code sed} and {@code awk} are data, but some of them write files or run
 * commands.
 */
final class SmallLanguages {
  private static final Pattern AWK_ACTS =
      Pattern.compile("system|getline|@(load|include)|(?<!\\|)\\|(?!\\|)\\s{0,20}[\"&a-zA-Z(]");

  private SmallLanguages() {}

  /** Notes the files that the script names. True if it runs no command. */
  static boolean sed(String script, Effects effects) {
    boolean plain = !script.equals(Marks.UNKNOWN);
    for (int at = 0; at < script.length(); ) {
      char c = script.charAt(at++);
      if (c == '/' || (c == '\\' && at < script.length())) {
        at = c == '/' ? past(script, at, '/') : past(script, at + 1, script.charAt(at));
      } else if ((c == 's' || c == 'y') && at < script.length()) {
        char delimiter = script.charAt(at);
        at = past(script, past(script, at + 1, delimiter), delimiter);
        while (at < script.length() && "gpiImM0123456789".indexOf(script.charAt(at)) >= 0) {
          at++;
        }
      } else if (":btT".indexOf(c) >= 0) {
        while (at < script.length() && script.charAt(at) != ';' && script.charAt(at) != '\n') {
          at++;
        }
      } else if ("aic#ewWrR".indexOf(c) >= 0) {
        int end = past(script, at, '\n');
        plain &= c != 'e';
        if ("wWrR".indexOf(c) >= 0) {
          effects.touch(
              script.substring(at, end).strip(),
              c == 'w' || c == 'W' ? Use.WRITE : Use.READ,
              false);
        }
        at = end;
      }
    }
    return plain;
  }

  /** False if the program may run a command, read another file, or redirect what it prints. */
  static boolean awkOnlyPrints(String program) {
    int print = program.indexOf("print");
    String code = program.replaceAll("\"[^\"\\\\]{0,500}\"", "\"\"");
    return !AWK_ACTS.matcher(code).find()
        && (print < 0 || code.indexOf('>', code.indexOf("print")) < 0)
        && !program.equals(Marks.UNKNOWN);
  }

  private static int past(String text, int from, char delimiter) {
    int at = from;
    while (at < text.length() && text.charAt(at) != delimiter) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at + 1, text.length());
  }
}
