package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import org.jspecify.annotations.Nullable;

/**
 * A position in a command's text, and what has gone wrong so far. An error never stops a parser.
 */
final class Source {
  static final char END = '\0';

  final String text;
  final boolean posix;
  private final Source root;
  int at;
  boolean bashOnly;
  boolean windowsPaths;
  boolean hereDocuments;
  private int depth;
  private long rereadsLeft;
  private @Nullable String error;
  private boolean tooDeep;

  Source(String text, int depth, boolean posix) {
    this.text = text.replace(END, '\uFFFD');
    this.depth = depth;
    this.posix = posix;
    root = this;
    rereadsLeft = 4L * text.length() + 1024;
  }

  /** Text that is cut out of this source and read on its own. */
  Source(Source outer, String text) {
    this.text = text;
    posix = outer.posix;
    root = outer.root;
  }

  Script finish(Node body) {
    return new Script(body, error, tooDeep, bashOnly, windowsPaths, hereDocuments);
  }

  Source root() {
    return root;
  }

  /** The character at an offset from here, exactly as written. */
  char raw(int offset) {
    return at + offset < text.length() ? text.charAt(at + offset) : END;
  }

  boolean atEnd() {
    return at >= text.length();
  }

  /** The next character for a shell, which joins lines that end in a backslash. */
  char peek() {
    char c = raw(0);
    while (c == '\\' && raw(1) == '\n') {
      at += 2;
      c = raw(0);
    }
    return c;
  }

  boolean accept(char c) {
    if (peek() != c) {
      return false;
    }
    at++;
    return true;
  }

  boolean accept(String token) {
    if (peek() != token.charAt(0)) {
      return false;
    }
    int start = at;
    for (int i = 0; i < token.length(); i++) {
      if (!accept(token.charAt(i))) {
        at = start;
        return false;
      }
    }
    return true;
  }

  boolean sees(String token) {
    int start = at;
    boolean seen = accept(token);
    at = seen ? start : at;
    return seen;
  }

  /** Takes a variable's name, which is empty if none starts here. */
  String name() {
    StringBuilder name = new StringBuilder();
    for (; Words.isNamePart(peek()); at++) {
      name.append(raw(0));
    }
    return name.toString();
  }

  /** Takes the token exactly as written, with no joining of lines. */
  boolean take(String token) {
    boolean there = text.startsWith(token, at);
    at += there ? token.length() : 0;
    return there;
  }

  /** Takes the text up to a delimiter, and the delimiter, which is an error to leave out. */
  String takeUntil(String delimiter) {
    int end = text.indexOf(delimiter, at);
    String taken = text.substring(Math.min(at, text.length()), end < 0 ? text.length() : end);
    at = end < 0 ? text.length() : end + delimiter.length();
    if (end < 0) {
      missing(delimiter);
    }
    return taken;
  }

  void skipLine() {
    int end = text.indexOf('\n', at);
    at = end < 0 ? text.length() : end;
  }

  void expect(char c) {
    if (!accept(c)) {
      missing(String.valueOf(c));
    }
  }

  void missing(String token) {
    fail("a closing or expected " + Marks.quote(token) + " is missing");
  }

  /** Reports the next character, and steps over it. */
  void unexpected() {
    fail(
        atEnd()
            ? "the command ends too early"
            : Marks.quote(String.valueOf(raw(0))) + " is unexpected");
    at = Math.min(at + 1, text.length());
  }

  void fail(String what) {
    if (root.error == null) {
      root.error =
          this == root ? what + " at character " + (Math.min(at, text.length()) + 1) : what;
    }
  }

  boolean failed() {
    return root.error != null;
  }

  /** Goes one level deeper. Past the limit it gives up on the rest, which is then refused. */
  boolean enter() {
    if (root.depth >= Script.DEEPEST) {
      root.tooDeep = true;
      at = text.length();
      return false;
    }
    root.depth++;
    return true;
  }

  void leave() {
    root.depth--;
  }

  /** A place to come back to, if what follows turns out to be something else. */
  record Bookmark(int at, @Nullable String error, boolean tooDeep) {}

  Bookmark bookmark() {
    return new Bookmark(at, root.error, root.tooDeep);
  }

  /** Goes back, unless so much has been read twice that the time would no longer be linear. */
  boolean rewind(Bookmark bookmark) {
    root.rereadsLeft -= at - bookmark.at();
    if (root.rereadsLeft >= 0) {
      at = bookmark.at();
      root.error = bookmark.error();
      root.tooDeep = bookmark.tooDeep();
      return true;
    }
    fail("the parentheses are too tangled to match");
    return false;
  }
}
