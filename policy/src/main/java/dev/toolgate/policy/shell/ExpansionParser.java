package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Words;
import org.jspecify.annotations.Nullable;

/** Reads what follows a {@code $} or a backtick. */
final class ExpansionParser {
  private static final String[] OPERATORS = {
    ":-", ":=", ":+", ":?", "##", "%%", "-", "=", "+", "?", "#", "%", "//", "/", "@P"
  };

  private final BashParser lists;
  private final WordParser words;
  private final Source in;

  ExpansionParser(BashParser lists, WordParser words, Source in) {
    this.lists = lists;
    this.words = words;
    this.in = in;
  }

  void dollar(WordBuilder word, boolean quoted) {
    char c = in.peek();
    if (in.accept('(')) {
      Word expression = arithmetic();
      word.add(
          expression == null
              ? new Word.Output(substitution(), quoted)
              : new Word.Arithmetic(expression));
    } else if (in.accept('{')) {
      word.add(braced(quoted));
    } else if (!in.posix && in.accept('[')) {
      in.root().bashOnly = true;
      word.add(new Word.Arithmetic(enclosed('[', ']')));
    } else if (!quoted && !in.posix && in.accept('\'')) {
      ansiQuoted(word);
    } else if (!quoted && in.accept('"')) {
      words.doubleQuoted(word);
    } else if (Words.isNamePart(c) || isSpecial(c)) {
      word.add(new Word.Variable(name(false), "", Word.EMPTY, quoted));
    } else {
      word.add('$', quoted);
    }
  }

  private static boolean isSpecial(char c) {
    return "@*#?-$!".indexOf(c) >= 0;
  }

  private String name(boolean braced) {
    char c = in.peek();
    if (isSpecial(c) || (Words.isDigit(c) && !braced)) {
      in.at++;
      return String.valueOf(c);
    }
    return in.name();
  }

  private void ansiQuoted(WordBuilder word) {
    int start = in.at;
    while (!in.atEnd() && in.raw(0) != '\'') {
      in.root().bashOnly |= in.raw(0) == '\\' && in.raw(1) == '\'';
      in.at += in.raw(0) == '\\' ? 2 : 1;
    }
    in.at = Math.min(in.at, in.text.length());
    String text = Escapes.resolve(in.text.substring(start, in.at));
    int nul = text.indexOf('\0');
    word.open(true).append(nul < 0 ? text : text.substring(0, nul));
    in.expect('\'');
  }

  /** The commands up to the closing parenthesis. */
  Node substitution() {
    Node body = lists.redirections.apart(lists::nested);
    in.expect(')');
    return body;
  }

  void backticks(WordBuilder word, boolean quoted, boolean inDoubleQuotes) {
    StringBuilder body = new StringBuilder();
    for (char c; (c = in.peek()) != '`' && !in.atEnd(); in.at++) {
      char next = in.raw(1);
      if (c == '\\' && WordParser.isEscapable(next, inDoubleQuotes)) {
        c = next;
        in.at++;
      }
      body.append(c);
    }
    in.expect('`');
    if (in.enter()) {
      word.add(new Word.Output(new BashParser(new Source(in, body.toString())).script(), quoted));
      in.leave();
    }
  }

  /** After one parenthesis: the expression, if another opens here and the two close together. */
  @Nullable Word arithmetic() {
    Source.Bookmark start = in.bookmark();
    if (!in.accept('(')) {
      return null;
    }
    Word expression = enclosed('(', ')');
    return in.accept(')') || !in.rewind(start) ? expression : null;
  }

  /** An arithmetic expression up to its closing bracket. No quote hides a substitution in one. */
  Word enclosed(char opener, char closer) {
    WordBuilder word = new WordBuilder();
    if (!in.enter()) {
      return Word.EMPTY;
    }
    int open = 1;
    for (char c; (c = in.peek()) != Source.END && (c != closer || open > 1); ) {
      open += c == opener ? 1 : c == closer ? -1 : 0;
      quotedOperand(word);
    }
    in.leave();
    in.expect(closer);
    return word.build();
  }

  private Word.Piece braced(boolean quoted) {
    if (in.accept('|') || in.peek() == ' ' || in.peek() == '\t' || in.peek() == '\n') {
      Node body = lists.redirections.apart(lists::nested);
      in.expect('}');
      return new Word.Output(body, quoted);
    }
    char prefix = in.peek();
    boolean prefixed = (prefix == '#' || prefix == '!') && in.raw(1) != '}';
    in.at += prefixed ? 1 : 0;
    String name = name(true);
    if (name.isEmpty()) {
      in.fail("a parameter's name is missing");
    }
    WordBuilder operand = new WordBuilder();
    boolean joined = in.accept("[*]");
    boolean whole = joined || in.accept("[@]");
    boolean indexed = !whole && in.accept('[');
    if (indexed) {
      operand.add(new Word.Arithmetic(enclosed('[', ']')));
    }
    String operator = operator();
    if (in.enter()) {
      while (in.peek() != '}' && !in.atEnd()) {
        if (quoted || operator.equals(":")) {
          quotedOperand(operand);
        } else {
          pieceOrPipe(operand);
        }
      }
      in.leave();
    }
    in.expect('}');
    // An offset and a length are arithmetic.
    Word after = operator.equals(":") ? Word.arithmetic(operand.build()) : operand.build();
    if (!operator.equals("@P") && prefixed && (prefix == '#' || !whole)) {
      operator = prefix == '#' ? Word.Variable.LENGTH : Word.Variable.INDIRECT;
    } else if (!operator.equals("@P") && (indexed || whole)) {
      operator = prefixed || !operator.isEmpty() ? "!" : indexed ? "[]" : joined ? "[*]" : "[@]";
    }
    return new Word.Variable(name, operator, after, quoted);
  }

  private String operator() {
    for (String operator : OPERATORS) {
      if (in.accept(operator)) {
        return operator;
      }
    }
    return in.peek() == '}' ? "" : in.peek() == ':' ? ":" : "!";
  }

  void pieceOrPipe(WordBuilder word) {
    char c = in.peek();
    if (in.accept("<(") || in.accept(">(")) {
      word.add(new Word.Pipe(substitution(), c == '>'));
    } else {
      words.piece(word);
    }
  }

  /** Here single quotes keep a bracket from closing, yet what is between them is still expanded. */
  private void quotedOperand(WordBuilder word) {
    if (in.accept('"')) {
      words.doubleQuoted(word);
    } else if (!in.posix && in.accept('\'')) {
      in.root().bashOnly = true;
      words.expanding('\'' + in.takeUntil("'") + '\'').pieces().forEach(word::add);
    } else if (!in.posix && in.accept("$'")) {
      ansiQuoted(word);
    } else if (in.peek() == '\\') {
      words.piece(word);
    } else {
      words.quotedPiece(word, true);
    }
  }
}
