package dev.toolgate.guardian.screen;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A password of a parsed command, and how to find it again in the command's text.
 *
 * @param lead the start of its word, or else the end of the word before
 * @param ownWord whether blanks part it from the lead
 */
record Password(String lead, boolean ownWord, String value) {
  private static final String QUOTING = "'\"\\";

  /** Whether no shell or interpreter could take it for more than one word. */
  boolean inert() {
    return Chars.runEnd(value, 0, value.length(), Chars.INERT) == value.length();
  }

  /**
   * Masks it wherever it follows its lead, however it is quoted.
   *
   * @param limit where in the text to stop looking
   * @param resolved whether the text has lost its quotes, and may be cut short, as a reason is
   */
  String maskIn(String text, int limit, boolean resolved) {
    Spans spans = null;
    for (int at = text.indexOf(lead); at >= 0 && at < limit; ) {
      int from = at + lead.length();
      int start = ownWord ? nextWord(text, from) : from;
      long span = start < 0 ? 0 : spelling(text, start, resolved);
      if (span > 0) {
        spans = spans == null ? new Spans(text) : spans;
        spans.mask(span);
      }
      at =
          text.indexOf(
              lead, Math.max(from, span > 0 ? Spans.end(span) : (int) -span - lead.length()));
    }
    return spans == null ? text : spans.finish();
  }

  private static int nextWord(String text, int from) {
    int end = from;
    while (end < from + 8 && "'\"})".indexOf(Chars.at(text, end)) >= 0) {
      end++;
    }
    int next = Chars.gapEnd(text, end);
    return next > end ? next : -1;
  }

  /**
   * The span in which the text spells the value, from its first character to its last. If it does
   * not, the index at which that showed, negated, which keeps the search linear.
   */
  private long spelling(String text, int from, boolean resolved) {
    int start = -1;
    int at = from;
    boolean literal = resolved || inSingleQuotes(text, from);
    for (int matched = 0; matched < value.length(); at++) {
      char c = Chars.at(text, at);
      if (c == value.charAt(matched)) {
        // An expansion could put another secret there, or run a command.
        if ((c == '$' || c == '`') && !literal && !isPlainSign(text, at)) {
          return -at;
        }
        start = matched++ == 0 ? at : start;
      } else if (resolved && c == '…' && start >= 0) {
        return Spans.of(start, at);
      } else if (QUOTING.indexOf(c) < 0 || at - from > 2 * value.length() + 16) {
        return -at;
      } else if (c == '\'' && !resolved) {
        // Within `sh -c '...'`, a quote is written as three.
        literal = !literal;
      }
    }
    return Chars.is(Chars.at(text, at), Chars.ALNUM) ? -at : Spans.of(start, at);
  }

  /** Whether the whole word is quoted, as in {@code 'me:pa$s'}, and not just a longer command. */
  private boolean inSingleQuotes(String text, int from) {
    int end = from + value.length();
    return !ownWord
        && Chars.at(text, from - lead.length() - 1) == '\''
        && text.startsWith(value, from)
        && Chars.at(text, Chars.runEnd(text, end, end + 256, Chars.INERT)) == '\'';
  }

  private static boolean isPlainSign(String text, int at) {
    return Chars.at(text, at - 1) == '\\'
        || (text.charAt(at) == '$' && " \"".indexOf(Chars.at(text, at + 1)) >= 0);
  }

  /** Masks it with no lead too, in a text that Toolgate has made from the command's words. */
  String maskAnywhere(String resolved) {
    String masked = maskIn(resolved, resolved.length(), true);
    for (String form : forms()) {
      masked = form.length() < 3 ? masked : replaceWhole(masked, form);
    }
    return masked;
  }

  /** The value, and what the firewall makes of it as a path, the longest first. */
  List<String> forms() {
    List<String> names = new ArrayList<>();
    for (String name : value.split("[/\\\\]", -1)) {
      if (name.equals("..") && !names.isEmpty()) {
        names.remove(names.size() - 1);
      } else if (!List.of("", ".", "..", "~").contains(name)) {
        names.add(name);
      }
    }
    String path = String.join("/", names);
    String end = path.substring(Math.max(path.lastIndexOf('='), path.lastIndexOf('@')) + 1);
    return Stream.of(value, path, end.contains("/") || end.contains(".") ? end : path)
        .distinct()
        .toList();
  }

  private static String replaceWhole(String text, String form) {
    Spans spans = new Spans(text);
    for (int at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length())) {
      if (!Chars.is(Chars.at(text, at - 1), Chars.ALNUM)
          && !Chars.is(Chars.at(text, at + form.length()), Chars.ALNUM)) {
        spans.mask(Spans.of(at, at + form.length()));
      }
    }
    return spans.finish();
  }

  @Override
  public String toString() {
    return lead + Secrets.MASK;
  }
}
