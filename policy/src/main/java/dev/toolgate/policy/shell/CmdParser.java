package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the commands in a line for cmd.exe. */
final class CmdParser {
  private static final Set<String> UNARY_TESTS =
      Set.of("exist", "defined", "errorlevel", "cmdextversion");
  private static final Set<String> BUILT_INS =
      Set.of("cd", "rd", "del", "dir", "echo", "erase", "rmdir", "type", "copy", "move");

  private final Source in;
  private int openGroups;

  CmdParser(Source in) {
    this.in = in;
  }

  Node script() {
    List<Node> items = new ArrayList<>();
    List<Node> stages = new ArrayList<>();
    for (skipBlanks(); !in.atEnd() && !closesGroup(); skipBlanks()) {
      if (in.take("&") || in.take("|") || in.take("\n") || in.take("@") || keyword("else")) {
        continue;
      }
      stages.add(command());
      skipBlanks();
      if (in.raw(0) != '|' || in.raw(1) == '|') {
        items.add(stages.size() == 1 ? stages.get(0) : new Node.Pipeline(stages));
        stages = new ArrayList<>();
      }
    }
    items.addAll(stages);
    return Node.of(items);
  }

  private boolean closesGroup() {
    return openGroups > 0 && in.raw(0) == ')';
  }

  private Node command() {
    if (keyword("rem") || in.take("::")) {
      in.skipLine();
      return new Node.Sequence(List.of());
    }
    boolean group = in.take("(");
    boolean conditional = !group && keyword("if");
    if (!group && !conditional && !keyword("for")) {
      return simple();
    }
    if (!in.enter()) {
      return new Node.Sequence(List.of());
    }
    Node node = group ? group() : conditional ? conditional() : loop();
    in.leave();
    return node;
  }

  private Node group() {
    openGroups++;
    Node body = script();
    openGroups--;
    in.expect(')');
    return body;
  }

  private Node conditional() {
    keyword("/i");
    keyword("not");
    int start = in.at;
    word();
    String test = Words.lower(in.text.substring(start, in.at));
    skipBlanks();
    int operands =
        UNARY_TESTS.contains(test) || test.endsWith("==") ? 1 : test.contains("==") ? 0 : 2;
    if (operands == 2 && in.take("==")) {
      operands = 1;
    }
    for (skipBlanks(); operands > 0; operands--, skipBlanks()) {
      word();
    }
    return new Node.Choice(List.of(body()));
  }

  private Node loop() {
    String variable = "_";
    for (; !endsCommand() && !keyword("in"); skipBlanks()) {
      if (in.take("%%") || in.take("%")) {
        variable = String.valueOf(in.raw(0));
      }
      if (word().pieces().isEmpty()) {
        in.unexpected();
      }
    }
    in.expect('(');
    List<Word> values = new ArrayList<>();
    openGroups++;
    for (skipBlanks(); !endsCommand(); skipBlanks()) {
      char quote = in.raw(0);
      if (in.take("'") || in.take("`")) {
        String inner = in.takeUntil(String.valueOf(quote)).replace("^", "");
        values.add(
            new Word(
                List.of(new Word.Output(new CmdParser(new Source(in, inner)).script(), false))));
      } else if (!in.take("<") && !in.take(">")) {
        values.add(word());
      }
    }
    openGroups--;
    in.expect(')');
    if (!keyword("do")) {
      in.missing("do");
    }
    return new Node.ForEach(variable, values, body());
  }

  private Node body() {
    in.take("@");
    return command();
  }

  private Node simple() {
    List<Word> words = new ArrayList<>();
    List<Redirect> redirects = new ArrayList<>(0);
    // A switch may follow a program with no space, and a path a built-in: cmd/c, cd.. and cd\.
    int end = Words.nameEnd(in.text, in.at);
    String name = in.text.substring(in.at, end);
    char next = in.raw(name.length());
    if ((next == '/' && !name.isEmpty())
        || ("\\.=".indexOf(next) >= 0 && BUILT_INS.contains(Words.lower(name)))) {
      words.add(Word.literal(name));
      in.at = next == '=' ? end + 1 : end;
    }
    for (skipBlanks(); !endsCommand(); skipBlanks()) {
      int stream = Words.isDigit(in.raw(0)) ? 1 : 0;
      char direction = in.raw(stream);
      if (direction != '>' && direction != '<') {
        words.add(word());
        continue;
      }
      in.at += stream + 1;
      boolean appends = in.take(">");
      if (in.raw(0) == '&' && Words.isDigit(in.raw(1))) {
        in.at += 2;
      } else {
        skipBlanks();
        redirects.add(
            new Redirect(
                    direction == '<' ? Redirect.Kind.READ : Redirect.Kind.WRITE,
                    direction == '<',
                    word())
                .appending(appends));
      }
    }
    return new Node.Simple(List.of(), words, redirects);
  }

  private Word word() {
    WordBuilder word = new WordBuilder();
    boolean quoted = false;
    for (char c; (c = in.raw(0)) != Source.END && c != '\n'; ) {
      if (!quoted && (endsCommand() || isBlank(c) || c == '<' || c == '>')) {
        break;
      }
      in.at++;
      if (c == '"') {
        quoted = !quoted;
        word.open(true);
      } else if (c == '^' && !quoted) {
        if (!in.take("\n") && !in.take("\r\n") && !in.atEnd()) {
          word.add(in.text.charAt(in.at++), true);
        }
      } else if ((c != '%' && c != '!') || !variable(word, c)) {
        word.add(c, quoted && c != '*' && c != '?');
      }
    }
    return word.build();
  }

  private boolean variable(WordBuilder word, char sign) {
    int end = Words.nameEnd(in.text, in.at);
    String name = in.text.substring(in.at, end);
    if (in.text.startsWith("(x86)", end)) {
      name += "(x86)";
      end += "(x86)".length();
    }
    if (!name.isEmpty() && in.raw(end - in.at) == sign) {
      word.add(new Word.Variable(name.toUpperCase(Locale.ROOT), "", Word.EMPTY, true));
      in.at = end + 1;
    } else if (sign == '%'
        && (name.length() == 1 || in.raw(end - in.at) == ':' || in.raw(0) == '~')) {
      word.add(new Word.Variable(name, name.length() == 1 ? "" : "!", Word.EMPTY, true));
      in.at = end;
    } else {
      return sign == '%' && in.raw(0) == '%';
    }
    return true;
  }

  private boolean endsCommand() {
    char c = in.raw(0);
    return c == Source.END || c == '\n' || c == '&' || c == '|' || closesGroup();
  }

  private boolean keyword(String keyword) {
    skipBlanks();
    char after = in.raw(keyword.length());
    if (!in.text.regionMatches(true, in.at, keyword, 0, keyword.length())
        || (!isBlank(after) && after != '(')) {
      return false;
    }
    in.at += keyword.length();
    skipBlanks();
    return true;
  }

  private static boolean isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == ',' || c == ';';
  }

  private void skipBlanks() {
    while (isBlank(in.raw(0))) {
      in.at++;
    }
  }
}
