package dev.toolgate.policy.destructive;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Splits SQL, or a database shell's script, into statements of words, without comments or the text
 * of strings. What stands in parentheses is a statement of its own, so that a subquery's {@code
 * WHERE} does not count for the statement around it.
 */
final class StatementSplitter {
  private final String text;
  private final boolean escapes;
  private final List<List<String>> statements = new ArrayList<>();
  private final Deque<List<String>> outer = new ArrayDeque<>();
  private List<String> current = new ArrayList<>();

  private StatementSplitter(String text, boolean escapes) {
    this.text = text;
    this.escapes = escapes;
  }

  /** Dialects differ on backslashes, {@code #} and {@code //}, so both readings are given. */
  static List<List<String>> split(String text) {
    List<List<String>> statements = new StatementSplitter(text, false).read();
    if (text.contains("\\") || text.contains("#") || text.contains("//")) {
      statements.addAll(new StatementSplitter(text, true).read());
    }
    return statements;
  }

  private List<List<String>> read() {
    int at = 0;
    while (at < text.length()) {
      at = token(at);
    }
    statements.add(current);
    statements.addAll(outer);
    return statements;
  }

  /** Gives where the next token starts. */
  private int token(int at) {
    char c = text.charAt(at);
    if (text.startsWith("--", at) || (escapes && (c == '#' || text.startsWith("//", at)))) {
      return after("\n", at);
    }
    if (text.startsWith("/*", at)) {
      // MySQL runs what stands in a comment such as /*!50700 ... */.
      return text.startsWith("!", at + 2) ? Words.nameEnd(text, at + 3) : after("*/", at + 2);
    }
    if (c == '\'' || c == '"' || c == '`') {
      return string(at);
    }
    if (Words.isNamePart(c)) {
      int end = Words.nameEnd(text, at);
      current.add(text.substring(at, end));
      return end;
    }
    if (c == '(') {
      outer.push(current);
      current = new ArrayList<>();
    } else if (c == ')' && !outer.isEmpty()) {
      boolean empty = current.isEmpty() || current.get(0).equals(",");
      statements.add(current);
      current = outer.pop();
      current.add(empty ? "()" : "(_)");
    } else if (c == ';') {
      statements.add(current);
      current = new ArrayList<>();
    } else if (c == ',' || c == '=' || Marks.isUnknown(c)) {
      current.add(String.valueOf(c));
    }
    return at + 1;
  }

  /** A string is kept as a quote and its first word, which tells a statement that is built. */
  private int string(int start) {
    current.add("'" + text.substring(start + 1, Words.nameEnd(text, start + 1)));
    int at = start + 1;
    while (at < text.length() && text.charAt(at) != text.charAt(start)) {
      at += escapes && text.charAt(at) == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  private int after(String closer, int from) {
    int at = text.indexOf(closer, from);
    return at < 0 ? text.length() : at + closer.length();
  }
}
