package dev.toolgate.secrets;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.guardian.screen.Secret;
import dev.toolgate.guardian.screen.Secrets;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lines that a message quotes from secret files, in a diff or after a file's name as grep
 * prints it. It reads no disk, so the file may be gone, or on another machine.
 */
final class Excerpts {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int LONGEST_NAME = 400;
  private static final int MOST_CHARACTERS = 256 << 10;
  private static final int MOST_REMEMBERED_NAMES = 1_000;

  /** How far a graph or a prefix may push a diff's lines to the right. */
  private static final int WIDEST_MARGIN = 120;

  private static final Set<String> FILE_KEYS = Set.of("filename", "path", "old_path", "new_path");
  private static final Pattern HUNK =
      Pattern.compile("(@@+) ((?:[-+]\\d{1,9}(?:,\\d{1,9})? ){2,32})@@+");
  private static final Pattern LINE_NUMBER = Pattern.compile("^(\\d+[:-]){1,2}");

  private final Predicate<String> isSecretFile;
  private final Consumer<Secret> found;
  private final Map<String, Boolean> names = new HashMap<>();
  private long taken;

  /** The longest text that quoted nothing, since structured content often repeats it. */
  private String clean = "";

  /** The reader of the secret file whose diff is passing, if one is. */
  private @Nullable SecretLines diff;

  private int margin;
  private int markers;

  /** How many lines of the two sides the hunk still has; negative before the first hunk. */
  private long left;

  /** Where the last heading of numbered lines stands in the text, and what it says. */
  private int lastHeading;

  private String headingName = "";
  private String searched = "";
  private @Nullable SecretLines search;

  /** Tells which lines hold a string, with one search through a text whose lines come in order. */
  private static final class Sign {
    private final String text;
    private final String sought;
    private int next = -1;

    Sign(String text, String sought) {
      this.text = text;
      this.sought = sought;
    }

    boolean within(int start, int end) {
      if (next < start) {
        // A search for one character is several times faster than one for a string.
        next = text.indexOf(sought.charAt(0), start);
        while (next >= 0 && !text.startsWith(sought, next)) {
          next = text.indexOf(sought.charAt(0), next + 1);
        }
        next = next < 0 ? text.length() : next;
      }
      return next < end;
    }
  }

  private Excerpts(Predicate<String> isSecretFile, Consumer<Secret> found) {
    this.isSecretFile = isSecretFile;
    this.found = found;
  }

  /** Returns false if the message quotes more than is read. */
  static boolean read(JsonNode message, Predicate<String> isSecretFile, Consumer<Secret> found) {
    try (JsonParser tree = message.traverse()) {
      Excerpts excerpts = new Excerpts(isSecretFile, found);
      excerpts.texts(tree, true);
      return excerpts.taken <= MOST_CHARACTERS;
    } catch (IOException e) {
      throw new IllegalStateException("a tree in memory cannot fail to be read", e);
    }
  }

  /** Tools often put their output into JSON text, and a hosting service names a patch's file. */
  private void texts(JsonParser parser, boolean outermost) throws IOException {
    String file = "";
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (token != JsonToken.VALUE_STRING) {
        continue;
      }
      String text = parser.getText();
      if (parser.currentName() != null && FILE_KEYS.contains(parser.currentName())) {
        file = text;
      }
      if (!text.equals(clean) || Secrets.withoutColour(text).startsWith("@@")) {
        long before = taken;
        lines(Secrets.withoutColour(text), file);
        clean = taken == before && text.length() > clean.length() ? text : clean;
      }
      if (outermost && (text.startsWith("{") || text.startsWith("[")) && text.contains("\\n")) {
        try (JsonParser inner = JSON.createParser(text)) {
          texts(inner, false);
        } catch (IOException notJson) {
          // It has been read as plain text already.
        }
      }
    }
  }

  private void lines(String text, String file) {
    diff = null;
    lastHeading = -1;
    if (text.startsWith("@@") && isSecret(file)) {
      begin(file, 0);
    }
    Sign plus = new Sign(text, "+++ ");
    Sign git = new Sign(text, "diff --git ");

    int header = -1;
    int previous = -1;
    int heading = -1;
    for (int start = 0, end; start < text.length(); previous = start, start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      if (diff != null) {
        inDiff(text.substring(Math.min(start + margin, end), end), diff);
      }
      if (plus.within(start, text.length())
          && (plus.within(start, end) || git.within(start, end))) {
        String head = text.substring(start, Math.min(end, start + WIDEST_MARGIN));
        header = head.contains("diff --git ") ? start : header;
        int column = head.indexOf("+++ ");
        if (column >= 0 && previous >= 0 && text.startsWith("--- ", previous + column)) {
          afterHeader(text, header, previous + column, start + column, column);
          header = -1;
        }
      }
      if (text.charAt(start) == ' ' || Character.isWhitespace(text.charAt(start))) {
        heading = start; // Most lines of source text end here.
        continue;
      }
      if (isNumbered(text, start, end)) {
        underHeading(text, heading, start, end);
      } else if (!text.startsWith("--", start)) {
        heading = start;
      }
      afterName(text, start, end);
    }
  }

  private void afterHeader(String text, int header, int minus, int plus, int column) {
    String before = name(text, minus + 4);
    String after = name(text, plus + 4);
    // A prefix need not end in a slash, but the two names then end alike.
    String both = header < 0 ? before + " " + after : name(text, header);
    String last = after.equals("/dev/null") ? before : after;
    String shared = sharedEnd(both.substring(0, Math.max(0, both.lastIndexOf(' '))), both);
    if (isSecretInDiff(before) || isSecretInDiff(after) || isSecretInDiff(shared)) {
      begin(last, column);
    } else if (left <= 0) {
      diff = null;
    }
  }

  private static String sharedEnd(String one, String other) {
    int length = 0;
    while (length < one.length()
        && one.charAt(one.length() - 1 - length) == other.charAt(other.length() - 1 - length)) {
      length++;
    }
    return one.substring(one.length() - length).replaceFirst("^[_:-]", "");
  }

  private static String name(String text, int from) {
    int end = from;
    while (end < Math.min(text.length(), from + 2 * LONGEST_NAME) && text.charAt(end) >= ' ') {
      end++;
    }
    return text.substring(from, end).replace("\"", "");
  }

  /**
   * The name starts with a prefix, and at a repository's root, which may be above the workspace.
   */
  private boolean isSecretInDiff(String name) {
    if (name.equals("/dev/null")) {
      return false;
    }
    int from = 0;
    for (int dropped = 0; dropped < 6; dropped++) {
      if (isSecret(name.substring(from))) {
        return true;
      }
      from = name.indexOf('/', from) + 1;
      if (from == 0) {
        break;
      }
    }
    return false;
  }

  private void begin(String file, int column) {
    diff = new SecretLines(file, found);
    margin = column;
    markers = 1;
    left = -1;
  }

  private void inDiff(String line, SecretLines reader) {
    Matcher hunk = HUNK.matcher(line);
    char marker = line.isEmpty() ? '\0' : line.charAt(0);
    if (hunk.lookingAt()) {
      markers = hunk.group(1).length() - 1;
      left = 0;
      for (String range : hunk.group(2).strip().split(" ", -1)) {
        left += range.contains(",") ? Long.parseLong(range.substring(range.indexOf(',') + 1)) : 1;
      }
      // Git repeats an earlier line of the file here.
      take(reader, line.substring(hunk.end()));
    } else if (line.startsWith("diff ")
        || line.startsWith("commit ")
        || left == 0
        || (left < 0 && marker != '+' && marker != '-')) {
      diff = null;
    } else if (marker != '\\') {
      boolean marked = marker == ' ' || marker == '+' || marker == '-';
      left = left < 0 ? left : Math.max(0, left - (marker == ' ' && markers == 1 ? 2 : 1));
      if (marked || taken > MOST_CHARACTERS || line.length() > MOST_CHARACTERS) {
        take(reader, line.substring(Math.min(markers, line.length())));
      } else {
        // A diff by words has both sides in one line.
        take(reader, line.replaceAll("\\[-.{0,512}?-]|\\{\\+|\\+}", ""));
        take(reader, line.replaceAll("\\{\\+.{0,512}?\\+}|\\[-|-]", ""));
      }
    }
  }

  private static boolean isNumbered(String text, int start, int end) {
    int at = start;
    while (at < end && Character.isDigit(text.charAt(at))) {
      at++;
    }
    return at > start && at < end && (text.charAt(at) == ':' || text.charAt(at) == '-');
  }

  /** Some searches print a file's name once, above its numbered lines. */
  private void underHeading(String text, int heading, int start, int end) {
    if (heading >= 0 && heading != lastHeading) {
      lastHeading = heading;
      headingName = name(text, heading);
    }
    if (heading >= 0) {
      quoted(headingName, text, start, end);
    }
  }

  /** Takes {@code name:line}, {@code revision:name:line}, and {@code name-line} for context. */
  private void afterName(String text, int start, int end) {
    int from = start;
    int dashes = 0;
    boolean letters = false;
    boolean pathLike = false;
    boolean blank = false;
    for (int i = start, last = Math.min(end, start + LONGEST_NAME); i < last; i++) {
      char c = text.charAt(i);
      if (c >= 'a' && c <= 'z') {
        letters = true;
        continue;
      }
      if (c == ':' || c == '\0' || (c == '-' && dashes++ < 6 && startsContext(text, i + 1, end))) {
        if (letters && (pathLike || !blank) && quoted(text.substring(from, i), text, i + 1, end)) {
          return;
        }
        if (c == ':' && i != start + 1) {
          if (from != start || blank) {
            return;
          }
          from = i + 1;
          letters = false;
        }
      } else if (c == '=' || c == '"' || c == '(' || c == ',' || (c == ' ' && blank && !pathLike)) {
        return;
      }
      dashes = c == '/' ? 0 : dashes;
      letters = letters || Character.isLetter(c);
      pathLike |= c == '/' || c == '.';
      blank |= c == ' ';
    }
  }

  /** A dash is common in any text, so it counts only before a line's number or a setting. */
  private static boolean startsContext(String text, int from, int end) {
    int at = from;
    while (at < end && Character.isDigit(text.charAt(at))) {
      at++;
    }
    if (at > from) {
      return text.startsWith("-", at);
    }
    for (; at < Math.min(end, from + 64) && text.charAt(at) != '/'; at++) {
      if (text.charAt(at) == '=' || text.charAt(at) == ':') {
        return true;
      }
    }
    return false;
  }

  private boolean quoted(String file, String text, int start, int end) {
    if (!isSecret(file)) {
      return false;
    }
    if (search == null || !file.equals(searched)) {
      searched = file;
      search = new SecretLines(file, found);
    }
    take(search, LINE_NUMBER.matcher(text.substring(start, end)).replaceFirst(""));
    return true;
  }

  private void take(SecretLines reader, String line) {
    taken += line.length() + 1;
    if (taken <= MOST_CHARACTERS) {
      reader.line(line);
    }
  }

  private boolean isSecret(String file) {
    if (names.size() > MOST_REMEMBERED_NAMES) {
      names.clear();
    }
    return !file.isEmpty()
        && file.length() <= LONGEST_NAME
        && names.computeIfAbsent(file, isSecretFile::test);
  }
}
