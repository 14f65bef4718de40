package dev.toolgate.policy.command;

import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.text.Marks;
import java.util.regex.Pattern;

/**
 * The scripts of {@code sed} and {@code awk} are data, but some of them write files or run
 * commands.
 */
final class SmallLanguages {
  private static final Pattern AWK_CALLS = Pattern.compile("\\bsystem\\b|getline");

  /** A string, or a regular expression where no division could stand. */
  private static final Pattern AWK_LITERAL =
      Pattern.compile(
          "\"(?:[^\"\\\\]|\\\\.){0,500}+\"|(?<=^|[(,~!&|{};\\n] {0,8})/(?:[^/\\\\\\n]|\\\\.){1,500}+/");

  private SmallLanguages() {}

  /** Notes the files that the script names. True if it runs no command. */
  static boolean sed(String script, Effects effects) {
    boolean plain = !isUnknown(script);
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
    String code = AWK_LITERAL.matcher(program).replaceAll("0").replace("||", " ");
    boolean prints = false;
    for (int i = 0; i < code.length(); i++) {
      char c = code.charAt(i);
      prints = code.startsWith("print", i) || (prints && c != ';' && c != '}');
      if (c == '|' || c == '@' || (prints && c == '>')) {
        return false;
      }
    }
    return !AWK_CALLS.matcher(code).find() && !program.contains("system(") && !isUnknown(program);
  }

  private static boolean isUnknown(String script) {
    return script.length() == 1 && Marks.hasUnknown(script);
  }

  private static int past(String text, int from, char delimiter) {
    int at = from;
    while (at < text.length() && text.charAt(at) != delimiter) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at + 1, text.length());
  }
}
