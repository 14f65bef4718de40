package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads bash's compound commands and function definitions. */
final class CompoundParser {
  private static final List<String> OPENERS =
      List.of("{", "[[", "if", "while", "until", "for", "select", "case");

  /** In {@code [[ ]]} their operands are arithmetic. */
  private static final List<String> COMPARISONS = List.of("-eq", "-ne", "-lt", "-le", "-gt", "-ge");

  private final BashParser lists;
  private final Source in;
  private final WordParser words;

  CompoundParser(BashParser lists, Source in, WordParser words) {
    this.lists = lists;
    this.in = in;
    this.words = words;
  }

  /** The compound command that starts here, if one does. */
  @Nullable Node compound() {
    return switch (in.peek()) {
      case '(' -> parenthesised();
      case '{' -> lists.keyword("{") ? body("}") : null;
      case '[' -> !in.posix && lists.keyword("[[") ? test() : null;
      case 'i' -> lists.keyword("if") ? conditional() : null;
      case 'w' -> lists.keyword("while") ? new Node.While(body("do"), body("done")) : null;
      case 'u' -> lists.keyword("until") ? new Node.While(body("do"), body("done")) : null;
      case 's' -> lists.keyword("select") ? loop() : null;
      case 'f' ->
          lists.keyword("for")
              ? loop()
              : lists.keyword("function") ? definition(words.required()) : null;
      case 'c' ->
          lists.keyword("case") ? selection() : lists.keyword("coproc") ? coprocess() : null;
      default -> null;
    };
  }

  private Node body(String closer) {
    Node body = nonEmpty();
    close(closer);
    return body;
  }

  private Node nonEmpty() {
    Node body = lists.nested();
    if (body instanceof Node.Sequence sequence && sequence.items().isEmpty()) {
      in.fail("a command is missing");
    }
    return body;
  }

  private void close(String keyword) {
    if (!lists.keyword(keyword)) {
      in.missing(keyword);
    }
  }

  private Node parenthesised() {
    in.at++;
    Word expression = in.posix ? null : words.expansions.arithmetic();
    if (expression != null) {
      in.root().bashOnly = true;
      return new Node.Expansion(List.of(Word.arithmetic(expression)));
    }
    Node body = nonEmpty();
    in.expect(')');
    return new Node.Subshell(body, false);
  }

  private Node conditional() {
    Node condition = body("then");
    List<Node> branches = new ArrayList<>(List.of(nonEmpty()));
    while (lists.keyword("elif")) {
      branches.add(new Node.Sequence(List.of(body("then"), nonEmpty())));
    }
    if (lists.keyword("else")) {
      branches.add(nonEmpty());
    }
    close("fi");
    return new Node.Sequence(List.of(condition, new Node.Choice(branches)));
  }

  private Node loop() {
    if (in.peek() == '(') {
      // A POSIX shell rejects this loop, so it never takes the head for commands.
      Node head = parenthesised();
      return new Node.While(in.posix ? new Node.Expansion(List.of()) : head, loopBody());
    }
    String variable = words.required().bare();
    if (variable == null) {
      in.fail("a loop's variable is missing");
    }
    lists.skipLines();
    List<Word> values = new ArrayList<>();
    if (lists.keyword("in")) {
      for (; words.atWord(); lists.skipBlanks()) {
        values.add(words.word());
      }
    } else {
      values.add(Word.variable("@", ""));
    }
    return new Node.ForEach(variable == null ? "_" : variable, values, loopBody());
  }

  private Node loopBody() {
    lists.skipBlanks();
    in.accept(';');
    lists.skipLines();
    if (lists.keyword("{")) {
      return body("}");
    }
    close("do");
    return body("done");
  }

  private Node selection() {
    List<Word> expanded = new ArrayList<>(List.of(words.required()));
    List<Node> branches = new ArrayList<>();
    lists.skipLines();
    close("in");
    boolean more = true;
    for (lists.skipLines(); more && !in.atEnd() && !lists.seesKeyword("esac"); lists.skipLines()) {
      in.accept('(');
      do {
        expanded.add(words.required());
        lists.skipBlanks();
      } while (in.accept('|'));
      in.expect(')');
      branches.add(lists.nested());
      more = in.accept(";;&") || in.accept(";;") || in.accept(";&");
    }
    close("esac");
    return new Node.Sequence(List.of(new Node.Expansion(expanded), new Node.Choice(branches)));
  }

  private Node test() {
    List<Word> operands = new ArrayList<>();
    while (!lists.keyword("]]")) {
      // To a POSIX shell `[[` is a program, and a new line or an operator ends its words.
      if (lists.skipLines()) {
        in.root().bashOnly = true;
      } else if (lists.keyword("=~")) {
        operands.add(words.regex());
        in.root().bashOnly = true;
      } else if (words.atWord()) {
        operands.add(words.word());
      } else if (in.accept("&&") || in.accept("||") || in.accept('<') || in.accept('>')) {
        in.root().bashOnly = true;
      } else if (!in.accept('(') && !in.accept(')')) {
        in.missing("]]");
        break;
      }
    }
    List<Word> evaluated = new ArrayList<>(operands);
    for (int i = 0; i + 1 < operands.size(); i++) {
      String operator = String.valueOf(operands.get(i).bare());
      boolean compares = i > 0 && COMPARISONS.contains(operator);
      if (compares) {
        evaluated.set(i - 1, Word.arithmetic(operands.get(i - 1)));
      }
      if (compares || operator.equals("-v")) {
        evaluated.set(i + 1, Word.arithmetic(operands.get(i + 1)));
      }
    }
    return new Node.Expansion(evaluated);
  }

  /** What follows a function's name. */
  Node definition(Word name) {
    lists.skipBlanks();
    int start = in.at;
    if (in.accept('(')) {
      lists.skipBlanks();
      in.at = in.accept(')') ? in.at : start;
    }
    lists.skipLines();
    boolean compound = atCompound();
    Node body = deeper();
    String text = name.bare();
    if (text == null || !compound) {
      in.fail("a function's name or body is malformed");
      return new Node.Sequence(List.of(new Node.Simple(List.of(), List.of(name), List.of()), body));
    }
    return new Node.Definition(text, body);
  }

  private Node coprocess() {
    int start = in.at;
    if (!atCompound()) {
      // A word before a compound command is the coprocess's name.
      in.at = Words.nameEnd(in.text, start);
      lists.skipBlanks();
      in.at = atCompound() ? in.at : start;
    }
    return new Node.Subshell(deeper(), true);
  }

  private boolean atCompound() {
    return in.peek() == '(' || OPENERS.stream().anyMatch(lists::seesKeyword);
  }

  private Node deeper() {
    if (!in.enter()) {
      return new Node.Sequence(List.of());
    }
    Node command = lists.command();
    in.leave();
    return command;
  }
}
