package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads PowerShell's words: strings, variables, blocks and method calls. */
final class PowerShellWords {
  // PowerShell takes typographic quotes for plain ones.
  private static final String SINGLE = "'\u2018\u2019\u201A\u201B";
  private static final String DOUBLE = "\"\u201C\u201D\u201E";

  private final PowerShellParser statements;
  private final Source in;

  PowerShellWords(PowerShellParser statements, Source in) {
    this.statements = statements;
    this.in = in;
  }

  static boolean isBlank(char c) {
    return c == '\t' || c == '\f' || c == '\13' || Character.isSpaceChar(c);
  }

  static Node method(String name, List<Word> arguments) {
    List<Word> words = new ArrayList<>(List.of(Word.literal("." + name)));
    words.addAll(arguments);
    return new Node.Simple(List.of(), words, List.of());
  }

  static String variableName(String written) {
    return written.substring(written.indexOf(':') + 1).toUpperCase(Locale.ROOT);
  }

  /** A name, with a scope such as {@code env:} if it has one. */
  String name() {
    int start = in.at;
    in.at = Words.nameEnd(in.text, start);
    if (in.raw(0) == ':' && Words.isNamePart(in.raw(1))) {
      in.at = Words.nameEnd(in.text, in.at + 1);
    }
    return in.text.substring(start, in.at);
  }

  /** In an expression an equals sign assigns, and what follows it may be a command. */
  Word word(boolean expression) {
    int start = in.at;
    WordBuilder word = new WordBuilder();
    for (char c = in.raw(0);
        !PowerShellParser.endsElement(c) && !isBlank(c) && c != ',' && c != '>';
        c = in.raw(0)) {
      if (in.at > start && (c == '{' || (expression && (c == '=' || c == '#')))) {
        break;
      }
      if (in.take("@{") || in.take("{")) {
        word.add(new Word.Output(statements.block('}', c == '@'), true));
        break;
      }
      if (in.take("@(") || (c == '(' && in.take("("))) {
        group(word);
      } else if (in.at == start && in.take("@'")) {
        word.open(true).append(in.takeUntil("\n'@"));
      } else if (in.at == start && in.take("@\"")) {
        expanding(word, true);
      } else if (c == '#' && in.at > start && isClosed(start)) {
        break;
      } else {
        piece(word, c);
      }
    }
    return word.build();
  }

  /** Whether the word so far is a string or a parenthesis, which is a token of its own. */
  private boolean isClosed(int start) {
    return (SINGLE + DOUBLE + "(").indexOf(in.text.charAt(start)) >= 0
        && (SINGLE + DOUBLE + ")").indexOf(in.raw(-1)) >= 0;
  }

  private void piece(WordBuilder word, char c) {
    in.at++;
    if (SINGLE.indexOf(c) >= 0) {
      singleQuoted(word.open(true));
    } else if (DOUBLE.indexOf(c) >= 0) {
      expanding(word, false);
    } else if (c >= '\u2013' && c <= '\u2015') {
      word.add('-', false);
    } else if ((c == '.' || c == ':') && in.text.startsWith("(", Words.nameEnd(in.text, in.at))) {
      String name = name();
      in.at++;
      Node arguments = statements.block(')', false);
      Word output = new Word(List.of(new Word.Output(arguments, true)));
      word.add(
          new Word.Output(
              method(
                  name,
                  arguments instanceof Node.Expansion plain ? plain.words() : List.of(output)),
              true));
    } else {
      expandable(word, c, false);
    }
  }

  private void group(WordBuilder word) {
    if (!word.isEmpty() && word.lastBare() != ' ' && word.lastBare() != ']') {
      // As in iex(...): the parenthesis is an argument of the word before it.
      word.add(new Word.Text(String.valueOf(Marks.BREAK), true));
    }
    Node body = statements.block(')', false);
    if (body instanceof Node.Expansion plain && plain.words().size() == 1) {
      plain.words().get(0).pieces().forEach(word::add);
    } else {
      word.add(new Word.Output(body, false));
    }
  }

  private void singleQuoted(StringBuilder text) {
    for (; !in.atEnd(); in.at++) {
      if (SINGLE.indexOf(in.raw(0)) >= 0) {
        in.at++;
        if (SINGLE.indexOf(in.raw(0)) < 0) {
          return;
        }
      }
      text.append(in.raw(0));
    }
    in.missing("'");
  }

  private void expanding(WordBuilder word, boolean hereString) {
    word.open(true);
    while (!in.atEnd()) {
      if (hereString && in.take("\n\"@")) {
        return;
      }
      char c = in.text.charAt(in.at++);
      if (!hereString && DOUBLE.indexOf(c) >= 0) {
        if (DOUBLE.indexOf(in.raw(0)) < 0) {
          return;
        }
        in.at++;
      }
      expandable(word, c, true);
    }
    in.missing("\"");
  }

  private void expandable(WordBuilder word, char c, boolean quoted) {
    if (c == '`' && !in.atEnd()) {
      char escaped = in.text.charAt(in.at++);
      word.add(quoted && escaped == 'n' ? '\n' : escaped, true);
    } else if (c == '$' && in.take("(")) {
      word.add(new Word.Output(statements.block(')', false), quoted));
    } else if (c == '$' && in.take("{")) {
      variable(word, in.takeUntil("}"));
    } else if ((c == '$' && Words.isNamePart(in.raw(0)))
        || (c == Marks.AMBIENT && in.raw(0) == ':')) {
      variable(word, name());
    } else {
      word.add(c, quoted);
    }
  }

  private static void variable(WordBuilder word, String name) {
    if (name.equalsIgnoreCase("null")) {
      word.open(true).append("/dev/null");
    } else {
      String operator = Words.startsWithIgnoreCase(name, "env:") ? Word.Variable.ENVIRONMENT : "";
      word.add(new Word.Variable(variableName(name), operator, Word.EMPTY, true));
    }
  }
}
