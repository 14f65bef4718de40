package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the commands in PowerShell. Expressions are not understood, but every block and parenthesis
 * in one is searched, and a method call counts as a command named {@code .Method}.
 */
final class PowerShellParser {
  private static final Set<String> KEYWORDS =
      Set.of(
          "if",
          "elseif",
          "else",
          "for",
          "while",
          "do",
          "until",
          "switch",
          "try",
          "catch",
          "finally",
          "return",
          "exit",
          "throw",
          "param",
          "begin",
          "process",
          "end",
          "trap",
          "break",
          "continue");

  /** What begins with a digit and is no number, such as {@code 7z}, is a program. */
  private static final Pattern NUMBER =
      Pattern.compile("(?i)(?:0x[0-9a-f]++|\\d++(?:e\\d++)?)[ld]?(?:[kmgtp]b)?(?!\\w)");

  private final Source in;
  private final PowerShellWords words;

  PowerShellParser(Source in) {
    this.in = in;
    words = new PowerShellWords(this, in);
  }

  Node script() {
    List<Node> items = new ArrayList<>(List.of(statements(false)));
    while (!in.atEnd()) {
      in.unexpected();
      items.add(statements(false));
    }
    return Node.of(items);
  }

  /** The statements up to a closing bracket; in a hash table each follows a key. */
  Node block(char closer, boolean table) {
    if (!in.enter()) {
      return new Node.Sequence(List.of());
    }
    Node body = statements(table);
    in.leave();
    in.expect(closer);
    return body;
  }

  private Node statements(boolean table) {
    List<Node> items = new ArrayList<>();
    List<Node> stages = new ArrayList<>();
    for (skipBlanks(); !in.atEnd() && in.raw(0) != ')' && in.raw(0) != '}'; skipBlanks()) {
      if (in.take(";")
          || in.take("\n")
          || in.take("\r")
          || in.take("&&")
          || in.take("||")
          || in.take("|")) {
        continue;
      }
      if (table && stages.isEmpty()) {
        skipKey();
      }
      stages.add(element());
      if (in.raw(0) != '|' || in.raw(1) == '|') {
        items.add(stages.size() == 1 ? stages.get(0) : new Node.Pipeline(stages));
        stages = new ArrayList<>();
      }
    }
    items.addAll(stages);
    return Node.of(items);
  }

  private void skipKey() {
    in.at = Words.nameEnd(in.text, in.at);
    skipBlanks();
    in.take("=");
    skipBlanks();
  }

  private Node element() {
    List<Node> steps = new ArrayList<>();
    while (prefix(steps)) {
      skipBlanks();
    }
    boolean called =
        in.take("&") || (in.raw(0) == '.' && " \t($'\"{".indexOf(in.raw(1)) >= 0 && in.take("."));
    skipBlanks();
    char c = in.raw(0);
    boolean command = called ? c != '{' : !startsExpression(c);
    List<Word> all = new ArrayList<>();
    List<Redirect> redirects = new ArrayList<>(0);
    for (; !endsElement(in.raw(0)); skipBlanks()) {
      if (!redirect(redirects) && !in.take(",")) {
        all.add(words.word(!command));
      }
      if (!command && endsExpression()) {
        break;
      }
    }
    skipBlanks();
    if (command && !(all.isEmpty() && redirects.isEmpty())) {
      steps.add(new Node.Simple(List.of(), all, redirects));
    } else if (!command) {
      Node expression = new Node.Expansion(all);
      steps.add(redirects.isEmpty() ? expression : new Node.Redirected(expression, redirects));
    }
    return Node.of(steps);
  }

  /**
   * No operand is a bare word, so one starts the next statement, as after {@code param($x)}. A
   * statement may also follow a block or an equals sign.
   */
  private boolean endsExpression() {
    boolean block = in.raw(-1) == '}';
    skipBlanks();
    char c = in.raw(0);
    return block || c == '=' || Words.isLetter(c) || c == '.' || c == '\\';
  }

  /**
   * An outer shell may have replaced {@code $_} by a mark, which leaves {@code .Name} behind it.
   */
  private boolean startsExpression(char c) {
    return (Words.isDigit(c) && NUMBER.matcher(in.text).region(in.at, in.text.length()).lookingAt())
        || "$[({@'\"-+!,".indexOf(c) >= 0
        || (c == Marks.AMBIENT && (in.raw(1) == '.' || in.raw(1) == ':'));
  }

  /** Steps over a keyword or the left side of an assignment, after which a command may start. */
  private boolean prefix(List<Node> steps) {
    int start = in.at;
    if (in.take("=")) {
      steps.add(PowerShellWords.method("set", List.of()));
      return true;
    }
    boolean variable = in.take("$") || in.take(String.valueOf(Marks.AMBIENT));
    String name = words.name();
    boolean whole = " \t\r\n({;\0".indexOf(in.raw(0)) >= 0;
    skipBlanks();
    String keyword = Words.lower(name);
    if (!variable && whole) {
      if (keyword.equals("function") || keyword.equals("filter")) {
        while (Words.isNamePart(in.raw(0)) || in.raw(0) == '-') {
          in.at++;
        }
        return true;
      }
      if (KEYWORDS.contains(keyword) || (keyword.equals("foreach") && in.raw(0) == '(')) {
        return true;
      }
    }
    if (variable && (in.take("=") || in.take("+=") || in.take("in "))) {
      skipBlanks();
      steps.add(assignment(PowerShellWords.variableName(name)));
      return true;
    }
    in.at = start;
    return false;
  }

  private Node assignment(String name) {
    List<Word.Piece> pieces = new ArrayList<>(List.of(new Word.Text(name + "=", false)));
    boolean text = in.raw(0) == '\'' || in.raw(0) == '"';
    pieces.addAll(text ? words.word(true).pieces() : Word.variable("", "!").pieces());
    return new Node.Simple(List.of(new Word(pieces)), List.of(), List.of());
  }

  private boolean redirect(List<Redirect> redirects) {
    int stream = Words.isDigit(in.raw(0)) || in.raw(0) == '*' ? 1 : 0;
    if (in.raw(stream) != '>' && in.raw(0) != '<') {
      return false;
    }
    boolean reads = in.raw(0) == '<';
    in.at += stream + 1;
    boolean appends = in.take(">");
    if (!in.take("&1") && !in.take("&2")) {
      skipBlanks();
      redirects.add(
          new Redirect(reads ? Redirect.Kind.READ : Redirect.Kind.WRITE, reads, words.word(false))
              .appending(appends));
    }
    return true;
  }

  static boolean endsElement(char c) {
    return c == Source.END || ";\n\r|&)}".indexOf(c) >= 0;
  }

  private void skipBlanks() {
    while (true) {
      if (in.take("<#")) {
        in.takeUntil("#>");
      } else if (in.raw(0) == '#') {
        while (in.raw(0) != '\n' && in.raw(0) != '\r' && !in.atEnd()) {
          in.at++;
        }
      } else if (PowerShellWords.isBlank(in.raw(0))) {
        in.at++;
      } else if (!in.take("`\n") && !in.take("`\r\n")) {
        return;
      }
    }
  }
}
