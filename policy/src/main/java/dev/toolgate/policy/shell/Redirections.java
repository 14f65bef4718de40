package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads bash's redirections, and the here-documents that they leave to be read at a line's end. */
final class Redirections {
  private record Pending(Redirect redirect, String delimiter, boolean quoted, boolean stripsTabs) {}

  private final Source in;
  private final WordParser words;
  private List<Pending> pending = new ArrayList<>(0);
  private int openSubstitutions;

  Redirections(Source in, WordParser words) {
    this.in = in;
    this.words = words;
  }

  /** Adds the redirection that starts here, if one does. */
  boolean read(List<Redirect> redirects) {
    char c = in.peek();
    if (c != '<' && c != '>' && c != '&' && c != '{' && !Words.isDigit(c)) {
      return false;
    }
    int start = in.at;
    if (in.accept('{') && (in.name().isEmpty() || !in.accept('}'))) {
      in.at = start;
    }
    boolean standardInput = in.at == start;
    for (; c != '{' && Words.isDigit(in.peek()); in.at++) {
      standardInput &= in.peek() == '0';
    }
    boolean plain = in.at == start;
    Redirect redirect = in.sees("<(") || in.sees(">(") ? null : operator(plain, standardInput);
    if (redirect == null) {
      in.at = start;
      return false;
    }
    redirects.add(redirect);
    return true;
  }

  private @Nullable Redirect operator(boolean plain, boolean standardInput) {
    if (in.accept("<<<")) {
      return new Redirect(Redirect.Kind.TEXT, standardInput, words.required());
    }
    if (in.accept("<<")) {
      return hereDocument(standardInput, in.accept('-'));
    }
    if (in.accept("<&")) {
      return new Redirect(Redirect.Kind.DUPLICATE_INPUT, standardInput, words.required());
    }
    if (in.accept(">&")) {
      return new Redirect(Redirect.Kind.DUPLICATE_OUTPUT, false, words.required());
    }
    if (plain && !in.posix && in.accept("&>")) {
      in.root().bashOnly = true;
      boolean appends = in.accept('>');
      return new Redirect(Redirect.Kind.WRITE, false, words.required()).appending(appends);
    }
    if (in.accept(">>")) {
      return new Redirect(Redirect.Kind.WRITE, false, words.required()).appending(true);
    }
    if (in.accept("<>") || in.accept(">|") || in.accept('>')) {
      return new Redirect(Redirect.Kind.WRITE, false, words.required());
    }
    return in.accept('<')
        ? new Redirect(Redirect.Kind.READ, standardInput, words.required())
        : null;
  }

  private Redirect hereDocument(boolean standardInput, boolean stripsTabs) {
    StringBuilder delimiter = new StringBuilder();
    boolean quoted = false;
    for (Word.Piece piece : words.required().pieces()) {
      if (piece instanceof Word.Text text) {
        delimiter.append(text.value());
        quoted |= text.quoted();
      } else {
        in.fail("a here-document's delimiter is not plain text");
      }
    }
    Redirect redirect = new Redirect(Redirect.Kind.TEXT, standardInput, Word.EMPTY);
    pending.add(new Pending(redirect, delimiter.toString(), quoted, stripsTabs));
    in.root().hereDocuments = true;
    return redirect;
  }

  /** Reads a substitution, whose line ends do not start the bodies that were pending outside it. */
  Node apart(Supplier<Node> substitution) {
    List<Pending> outside = pending;
    pending = new ArrayList<>(0);
    openSubstitutions++;
    Node body = substitution.get();
    openSubstitutions--;
    if (!pending.isEmpty()) {
      in.fail("a here-document does not end inside its substitution");
    }
    pending = outside;
    return body;
  }

  void readBodies() {
    for (int i = 0; i < pending.size(); i++) {
      Pending document = pending.get(i);
      String body = body(document);
      document.redirect().target = document.quoted() ? Word.literal(body) : words.expanding(body);
    }
    pending.clear();
  }

  private String body(Pending document) {
    StringBuilder body = new StringBuilder();
    String delimiter = document.delimiter();
    while (!in.atEnd()) {
      while (document.stripsTabs() && next(document.quoted()) == '\t') {
        in.at++;
      }
      int start = in.at;
      String line = line(document.quoted());
      if (line.equals(delimiter)) {
        break;
      }
      // Bash lets a substitution's closing parenthesis share the delimiter's line.
      if (openSubstitutions > 0
          && !in.posix
          && in.text.startsWith(delimiter, start)
          && line.indexOf(')', delimiter.length()) >= 0) {
        in.root().bashOnly = true;
        in.at = start + delimiter.length();
        break;
      }
      body.append(line).append('\n');
    }
    return body.toString();
  }

  private char next(boolean quoted) {
    return quoted ? in.raw(0) : in.peek();
  }

  private String line(boolean quoted) {
    StringBuilder line = new StringBuilder();
    for (char c; (c = next(quoted)) != '\n' && !in.atEnd(); in.at++) {
      line.append(c);
      if (c == '\\' && !quoted && in.raw(1) == '\\') {
        line.append(c);
        in.at++;
      }
    }
    in.take("\n");
    return line.toString();
  }
}
