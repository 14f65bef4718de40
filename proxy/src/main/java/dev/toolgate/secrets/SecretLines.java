package dev.toolgate.secrets;

import dev.toolgate.guardian.screen.Secret;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a secret file line by line, since a diff or a search shows only some of its lines. One
 * reading serves dotenv, JSON, YAML, TOML, INI, XML, netrc and pgpass files, and bare keys.
 */
final class SecretLines {
  /** A longer value is not taken whole, though its random words still are. */
  private static final int LONGEST_VALUE = 512;

  private static final int MOST_CONTINUED = 100;
  private static final int MOST_NESTED = 8;

  private static final Pattern NAME =
      Pattern.compile(
          "(?<![\\w.-])([\\w.-]{1,128}+)(?:\\\\?[\"'])?[ \\t]*+(?:=>?|:(?!//)|>)[ \\t]*+"
              + "|(?<!\\S)(password)[ \\t]++");
  private static final Pattern PGPASS = Pattern.compile("[^:\\s]+:(?:\\d+|\\*):[^:]+:([^:]+:)(.+)");
  private static final Pattern BARE = Pattern.compile("[^\\s,:=\"'<{\\[][^\\s,:=\"']*+={0,2}");
  private static final Pattern END_OF_VALUE = Pattern.compile("\\s#|</");
  private static final Pattern END_OF_WORD = Pattern.compile("[\\s,;&#}]");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");
  private static final Pattern BLOCK = Pattern.compile("([|>][-+]?|\\[)?\\s*");

  private final String file;
  private final Consumer<Secret> found;
  private boolean first = true;

  /** The name whose value goes on in the next lines, or empty. */
  private String open = "";

  /** The quote that ends that value; with none, it ends when the indentation does. */
  private char openQuote;

  private int openIndent;
  private int continued;

  /** Where the line's last unquoted value ends, and how many secrets' names it has held. */
  private int outerEnd;

  private int nested;

  SecretLines(String file, Consumer<Secret> found) {
    this.file = file.substring(file.lastIndexOf('/') + 1);
    this.found = found;
  }

  void read(String text) {
    text.lines().forEach(this::line);
  }

  void line(String given) {
    String line = given.replace("\uFEFF", "").strip();
    if (line.isEmpty()) {
      return;
    }
    int indent = given.length() - given.stripLeading().length();
    StringBuilder unsettled = new StringBuilder(line);
    if (line.length() <= LONGEST_VALUE) {
      continuation(line, indent);
      wholeLine(line);
    }
    first = false;
    outerEnd = 0;
    Matcher name = NAME.matcher(line);
    while (name.find()) {
      pair(line, name, indent, unsettled);
    }
    SecretValues.inText(unescaped(unsettled.toString()), found);
  }

  private void continuation(String line, int indent) {
    if (open.isEmpty()
        || ++continued > MOST_CONTINUED
        || (openQuote == 0 && indent <= openIndent)) {
      open = "";
      return;
    }
    int end = openQuote == 0 ? -1 : line.indexOf(openQuote);
    String piece = end < 0 ? line : line.substring(0, end);
    // A line with a name of its own is a member of a map, and not a piece of a text.
    if (openQuote != 0 || !piece.matches("(- )?\\S+:( .*)?")) {
      SecretValues.inValue(open, "", piece.replaceAll("^- |^[\"']|[\"'],?$", ""), found);
    }
    open = end < 0 ? open : "";
  }

  private void wholeLine(String line) {
    Matcher pgpass = PGPASS.matcher(line);
    if (pgpass.matches()) {
      SecretValues.inValue("password", pgpass.group(1), unescaped(pgpass.group(2)), found);
    } else if (BARE.matcher(line).matches()) {
      boolean token =
          first
              && line.length() >= 8
              && (SecretValues.isSecretsName(file.replaceFirst("\\.txt$", ""))
                  || line.matches("(?=.*\\d)(?=.*[A-Za-z])[^.]*"));
      SecretValues.inValue(token ? "password" : "", "", line, found);
    }
  }

  private void pair(String line, Matcher match, int indent, StringBuilder unsettled) {
    String name = match.group(match.group(1) == null ? 2 : 1);
    // In a URL, a colon comes before a password or a port, and the rest of the URL follows.
    if (match.start() > 0
        && line.charAt(match.end() - 1) == ':'
        && "/@".indexOf(line.charAt(match.start() - 1)) >= 0) {
      return;
    }
    boolean secret = SecretValues.isSecretsName(name);
    int start = match.end();
    String rest = line.substring(start, Math.min(line.length(), start + LONGEST_VALUE));
    char quote = rest.isEmpty() ? 0 : rest.charAt(0);
    String value;
    if (quote == '"' || quote == '\'' || quote == '`') {
      int opening = rest.startsWith(String.valueOf(quote).repeat(3)) ? 3 : 1;
      int end = closing(rest, opening, quote);
      if (end < 0 && secret && start + rest.length() == line.length()) {
        open(name, quote, indent);
      }
      value = rest.substring(opening, end < 0 ? rest.length() : end);
      start += opening;
    } else if (BLOCK.matcher(rest).matches()) {
      if (secret && (!rest.isEmpty() || line.endsWith(":"))) {
        open(name, '\0', indent);
      }
      return;
    } else if (rest.startsWith("{") || rest.startsWith("[\"") || rest.startsWith("[{")) {
      return;
    } else {
      // An unquoted value may hold further names. Few are followed up, which keeps the time linear.
      nested = start < outerEnd ? nested + (secret ? 1 : 0) : 0;
      if (start < outerEnd && (!secret || nested > MOST_NESTED)) {
        return;
      }
      quote = 0;
      boolean inJson = line.startsWith("\"", match.start() + name.length());
      value = before(inJson ? END_OF_WORD : END_OF_VALUE, rest).strip();
      outerEnd = Math.max(outerEnd, start + value.length());
    }
    if (match.group(1) == null) {
      // In a netrc file a password is one word, and in prose the word is followed by others.
      value = quote == 0 ? value.split("\\s", -1)[0] : value;
      if (line.startsWith("#") && !Randomness.looksRandom(value)) {
        return;
      }
    }
    String lead = line.substring(match.start(), start);
    if (value.length() >= LONGEST_VALUE - 3) {
      return;
    }
    if (SecretValues.inValue(name, lead, value, found)) {
      unsettled.replace(start, start + value.length(), " ".repeat(value.length()));
    } else if (quote == 0) {
      // In a connection string or a map on one line, the value ends sooner.
      String word = before(END_OF_WORD, value);
      if (word.length() < value.length()
          && (match.start() > 0 || Randomness.looksRandom(word))
          && !word.equalsIgnoreCase("bearer")) {
        SecretValues.inValue(name, lead, word, found);
      }
    } else if (value.indexOf('\\') >= 0) {
      unescaped(value).lines().forEach(piece -> SecretValues.inValue(name, lead, piece, found));
    }
  }

  private void open(String name, char quote, int indent) {
    open = name;
    openQuote = quote;
    openIndent = indent;
    continued = 0;
  }

  private static int closing(String text, int from, char quote) {
    for (int i = from; i < text.length(); i += text.charAt(i) == '\\' && quote == '"' ? 2 : 1) {
      if (text.charAt(i) == quote) {
        return i;
      }
    }
    return -1;
  }

  private static String before(Pattern end, String text) {
    Matcher found = end.matcher(text);
    return found.find() ? text.substring(0, found.start()) : text;
  }

  private static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) != null
                        ? Character.toString(Integer.parseInt(escape.group(1), 16))
                        : switch (escape.group(2)) {
                          case "n", "r" -> "\n";
                          case "t" -> "\t";
                          default -> escape.group(2);
                        }));
  }
}
