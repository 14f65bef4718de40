package dev.toolgate.policy.command;

import dev.toolgate.policy.path.Use;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The scripts of {@code sed}, {@code awk} and {@code jq} are data, but some of them write files,
 * run commands or print the environment.
 */
final class SmallLanguages {
  private static final Pattern SED_LABEL = Pattern.compile("[ \\t]*+[^\\s;}#]*+");
  private static final Pattern BRACKET =
      Pattern.compile("\\[\\^?+]?+(?:\\[([:.=]).{1,16}?\\1]|[^]])*+]");
  private static final Pattern AWK_SYSTEM = Pattern.compile("system[\\s\\\\]*+\\(");
  private static final Pattern AWK_CALLS = Pattern.compile("\\bsystem\\b|getline");

  /** The environment, and the ways to name it or another file indirectly. */
  private static final Pattern AWK_ARRAYS = Pattern.compile("ENVIRON|SYMTAB|ARGV");

  /** The same in jq and yq. After a dot or a quote, the word is a key or text. */
  private static final Pattern JQ_CALLS =
      Pattern.compile(
          "(?<![\\w.\"])(?:ENV|(?:str)?env|envsubst|import|include|(?:str_?)?load\\w*+|eval|system)\\b");

  /** A string, or a regular expression where no division could stand. */
  private static final Pattern AWK_LITERAL =
      Pattern.compile(
          "\"(?:[^\"\\\\\\n]|\\\\.){0,500}+\"|(?<=^|[(,~!&|{};\\n] {0,8})"
              + "/(?:[^/\\\\\\n\\[]|\\\\.|\\[\\^?+]?+(?:\\[:\\w{1,9}:]|[^]/\\n]){0,99}+]){1,500}+/");

  private SmallLanguages() {}

  /** Notes the files that the script names. True if it runs no command. */
  static boolean sed(String script, Effects effects) {
    boolean plain = true;
    for (int at = 0; at < script.length(); ) {
      char c = script.charAt(at++);
      if (c == '/' || (c == '\\' && at < script.length())) {
        at = c == '/' ? pastRegex(script, at, '/') : pastRegex(script, at + 1, script.charAt(at));
      } else if ((c == 's' || c == 'y') && at < script.length()) {
        char delimiter = script.charAt(at);
        at = c == 's' ? pastRegex(script, at + 1, delimiter) : past(script, at + 1, delimiter);
        at = past(script, at, delimiter);
        while (at < script.length() && "gpiImM0123456789 \t".indexOf(script.charAt(at)) >= 0) {
          at++;
        }
      } else if (":btT".indexOf(c) >= 0) {
        Matcher label = SED_LABEL.matcher(script).region(at, script.length());
        at = label.lookingAt() ? label.end() : at;
      } else if ("aic#ewWrR".indexOf(c) >= 0) {
        // Only text goes on after a backslash; a comment or a file's name ends with its line.
        int line = script.indexOf('\n', at);
        int end = "aic".indexOf(c) >= 0 || line < 0 ? past(script, at, '\n') : line + 1;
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
    // A comment, or a slash that may open a regular expression, leaves it unsure what is quoted.
    if (code.contains("#") || (code.contains("/") && program.contains("\""))) {
      code = program.replace("||", " ").replaceAll("[;}]", " ");
    }
    boolean prints = false;
    for (int i = 0; i < code.length(); i++) {
      char c = code.charAt(i);
      prints = code.startsWith("print", i) || (prints && c != ';' && c != '}');
      if (c == '|' || c == '@' || (prints && c == '>')) {
        return false;
      }
    }
    return !AWK_CALLS.matcher(code).find()
        && !AWK_SYSTEM.matcher(program).find()
        && !AWK_ARRAYS.matcher(program).find();
  }

  /** False if the filter may print the environment or load another file. */
  static boolean jqOnlyFilters(String filter) {
    return !JQ_CALLS.matcher(filter).find();
  }

  /** In a bracket expression the delimiter, and a backslash, stand for themselves. */
  private static int pastRegex(String text, int from, char delimiter) {
    int at = from;
    while (at < text.length() && text.charAt(at) != delimiter) {
      if (text.charAt(at) == '[') {
        Matcher bracket = BRACKET.matcher(text).region(at, text.length());
        at = bracket.lookingAt() ? bracket.end() : text.length();
      } else {
        at += text.charAt(at) == '\\' ? 2 : 1;
      }
    }
    return Math.min(at + 1, text.length());
  }

  private static int past(String text, int from, char delimiter) {
    int at = from;
    while (at < text.length() && text.charAt(at) != delimiter) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at + 1, text.length());
  }
}
