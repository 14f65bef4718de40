package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads bash's words, and resolves their quotes. */
final class WordParser {
  private static final Pattern WINDOWS_PATH =
      Pattern.compile(
          "(?i)(?:[a-z]:|%[a-z_]+%|\\$env:\\w+|\\$HOME|\\.{1,2}|~|\\\\)\\\\|\\$env:|%[a-z_]{4,}+%");

  private final BashParser lists;
  private final Source in;
  final ExpansionParser expansions;

  WordParser(BashParser lists, Source in) {
    this.lists = lists;
    this.in = in;
    expansions = new ExpansionParser(lists, this, in);
  }

  static boolean endsWord(char c) {
    return switch (c) {
      case Source.END, ' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>' -> true;
      default -> false;
    };
  }

  /** Whether a backslash quotes it inside double quotes, backticks or a here-document. */
  static boolean isEscapable(char c, boolean inDoubleQuotes) {
    return c == '$' || c == '`' || c == '\\' || (c == '"' && inDoubleQuotes);
  }

  private static boolean isPlain(char c) {
    return !endsWord(c) && c != '\\' && c != '\'' && c != '"' && c != '$' && c != '`';
  }

  boolean atWord() {
    return !endsWord(in.peek()) || in.sees("<(") || in.sees(">(");
  }

  Word required() {
    lists.skipBlanks();
    if (atWord()) {
      return word();
    }
    in.fail("a word is missing");
    return Word.EMPTY;
  }

  /** A command's first word, in which the subscript of an assignment may hold spaces. */
  Word first() {
    int start = in.at;
    char after = in.raw(Words.nameEnd(in.text, start) - start);
    String name = in.posix || (after != '[' && after != '\\') ? "" : in.name();
    if (name.isEmpty() || Words.isDigit(name.charAt(0)) || !in.accept('[')) {
      in.at = start;
      return word();
    }
    WordBuilder word = new WordBuilder();
    word.open(false).append(name).append('[');
    in.root().bashOnly = true;
    Word subscript = expansions.enclosed('[', ']');
    word.add(new Word.Arithmetic(subscript));
    word.add(']', false);
    return rest(word);
  }

  Word word() {
    int start = in.at;
    int end = start;
    while (end < in.text.length() && isPlain(in.text.charAt(end))) {
      end++;
    }
    char next = in.raw(end - start);
    if (next == '\\' || in.raw(0) == '$' || in.raw(0) == '%') {
      in.root().windowsPaths |=
          WINDOWS_PATH.matcher(in.text).region(start, in.text.length()).lookingAt();
    }
    if (end > start && endsWord(next) && next != '(' && in.raw(end - start + 1) != '(') {
      in.at = end;
      return new Word(List.of(new Word.Text(in.text.substring(start, end), false)));
    }
    return rest(new WordBuilder());
  }

  private Word rest(WordBuilder word) {
    while (true) {
      char c = in.peek();
      if ((c == '<' || c == '>') && (in.accept("<(") || in.accept(">("))) {
        word.add(new Word.Pipe(expansions.substitution(), c == '>'));
      } else if (word.isEmpty() && in.accept("=(")) {
        // A syntax error to bash, but zsh runs it.
        word.add(new Word.Pipe(expansions.substitution(), false));
      } else if (c == '(' && word.lastBare() == '=') {
        word.add(array());
      } else if (c == '('
          && "@?*+!".indexOf(word.lastBare()) >= 0
          && !in.posix
          && in.raw(1) != ')') {
        extendedGlob(word);
      } else if (endsWord(c)) {
        return word.build();
      } else {
        piece(word);
      }
    }
  }

  /** One character, quotation or expansion outside double quotes. */
  void piece(WordBuilder word) {
    char c = in.peek();
    in.at++;
    switch (c) {
      case '\\' -> word.add(in.atEnd() ? c : in.text.charAt(in.at++), true);
      case '\'' -> word.open(true).append(in.takeUntil("'"));
      case '"' -> doubleQuoted(word);
      case '$' -> expansions.dollar(word, false);
      case '`' -> expansions.backticks(word, false, false);
      default -> word.add(c, false);
    }
  }

  void doubleQuoted(WordBuilder word) {
    word.open(true);
    while (in.peek() != '"' && !in.atEnd()) {
      quotedPiece(word, true);
    }
    in.expect('"');
  }

  /** One character or expansion where only {@code $}, a backtick and a backslash are special. */
  void quotedPiece(WordBuilder word, boolean inDoubleQuotes) {
    char c = in.peek();
    in.at++;
    char next = in.raw(0);
    if (c == '\\' && isEscapable(next, inDoubleQuotes)) {
      word.add(next, true);
      in.at++;
    } else if (c == '$') {
      expansions.dollar(word, true);
    } else if (c == '`') {
      expansions.backticks(word, true, inDoubleQuotes);
    } else {
      word.add(c, true);
    }
  }

  /** Text that is expanded as an unquoted here-document is. */
  Word expanding(String text) {
    WordParser inner = new BashParser(new Source(in, text)).words;
    WordBuilder word = new WordBuilder();
    while (inner.in.peek() != Source.END) {
      inner.quotedPiece(word, false);
    }
    return word.build();
  }

  /** The right side of {@code =~}, where bars and parentheses belong to the word. */
  Word regex() {
    WordBuilder word = new WordBuilder();
    int open = 0;
    for (char c;
        (c = in.peek()) != Source.END && (open > 0 || c == '(' || c == '|' || !endsWord(c)); ) {
      open += c == '(' ? 1 : c == ')' ? -1 : 0;
      expansions.pieceOrPipe(word);
    }
    return word.build();
  }

  private Word.Piece array() {
    List<Word> elements = new ArrayList<>();
    in.at++;
    if (in.enter()) {
      for (lists.skipLines(); atWord(); lists.skipLines()) {
        elements.add(word());
      }
      in.leave();
    }
    in.expect(')');
    return new Word.Array(elements);
  }

  /** Rewrites {@code @(a|b)} as a brace expansion, and {@code !(a)} as {@code *}. */
  private void extendedGlob(WordBuilder word) {
    boolean negated = word.lastBare() == '!';
    word.dropLast();
    WordBuilder choices = negated ? new WordBuilder() : word;
    int open = 0;
    do {
      char c = in.peek();
      open += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == '(' || c == ')' || c == '|') {
        choices.open(false).append(c == '(' ? "{" : c == '|' ? "," : ",}");
        in.at++;
      } else if (c == Source.END) {
        in.missing(")");
        return;
      } else {
        expansions.pieceOrPipe(choices);
      }
    } while (open > 0);
    if (negated) {
      word.add(new Word.Variable("", "*", choices.build(), true));
    }
  }
}
