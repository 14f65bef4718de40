package dev.toolgate.policy.shell;

import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;

/** Reads bash's lists, pipelines and simple commands. */
final class BashParser {
  private static final String[] CLOSERS = {"then", "do", "done", "fi", "elif", "else", "esac", "}"};

  final Source in;
  final WordParser words;
  final Redirections redirections;
  private final CompoundParser compounds;

  BashParser(Source in) {
    this.in = in;
    words = new WordParser(this, in);
    redirections = new Redirections(in, words);
    compounds = new CompoundParser(this, in, words);
  }

  Node script() {
    List<Node> items = new ArrayList<>();
    while (true) {
      int complete = list(items);
      if (in.peek() != Source.END) {
        in.unexpected();
      }
      if (in.posix && in.failed()) {
        // This reading is only a precaution, and such a shell would run nothing from here on.
        return Node.of(items.subList(0, complete));
      }
      if (in.atEnd()) {
        return Node.of(items);
      }
    }
  }

  /** A list one level down, which may be empty. */
  Node nested() {
    List<Node> items = new ArrayList<>();
    if (in.enter()) {
      list(items);
      in.leave();
    }
    return Node.of(items);
  }

  /** Reads up to a closing token, and gives the number of items on lines before any error. */
  private int list(List<Node> items) {
    int complete = items.size();
    skipLines();
    while (!atListEnd()) {
      Node item = chain();
      skipBlanks();
      boolean background = in.accept('&');
      items.add(background ? new Node.Subshell(item, true) : item);
      boolean ended = background || (!atCaseEnd() && in.accept(';'));
      if (skipLines()) {
        complete = in.failed() ? complete : items.size();
      } else if (!ended && !atListEnd()) {
        in.fail("a `;` or a new line is missing");
      }
    }
    return complete;
  }

  private boolean atCaseEnd() {
    return in.sees(";;") || in.sees(";&");
  }

  private boolean atListEnd() {
    char c = in.peek();
    if (c == Source.END || c == ')' || atCaseEnd()) {
      return true;
    }
    for (String closer : CLOSERS) {
      if (closer.charAt(0) == c && seesKeyword(closer)) {
        return true;
      }
    }
    return false;
  }

  private Node chain() {
    Node first = pipeline();
    List<Node.Link> rest = new ArrayList<>(0);
    while (true) {
      boolean onSuccess = in.accept("&&");
      if (!onSuccess && !in.accept("||")) {
        return rest.isEmpty() ? first : new Node.Chain(first, rest);
      }
      skipLines();
      rest.add(new Node.Link(onSuccess, pipeline()));
    }
  }

  private Node pipeline() {
    boolean prefixed = false;
    boolean negated = false;
    for (boolean not; (not = keyword("!")) || timing(); negated |= not) {
      prefixed = true;
    }
    if (prefixed && (in.peek() == '\n' || in.peek() == ';' || in.atEnd())) {
      return new Node.Sequence(List.of());
    }
    // A negated command's success says nothing of where the shell is, like that of an empty list.
    return negated ? new Node.Sequence(List.of(stages(), new Node.Sequence(List.of()))) : stages();
  }

  private Node stages() {
    Node first = command();
    List<Node> stages = null;
    for (skipBlanks(); !in.sees("||") && in.accept('|'); skipBlanks()) {
      in.accept('&');
      skipLines();
      stages = stages == null ? new ArrayList<>(List.of(first)) : stages;
      stages.add(command());
    }
    return stages == null ? first : new Node.Pipeline(stages);
  }

  /** The keyword {@code time}. With other options it is the program of that name. */
  private boolean timing() {
    int start = in.at;
    if (!keyword("time")) {
      return false;
    }
    keyword("-p");
    if (!keyword("--") && in.peek() == '-') {
      in.at = start;
      return false;
    }
    return true;
  }

  Node command() {
    skipBlanks();
    Node compound = compounds.compound();
    if (compound == null) {
      return simple();
    }
    List<Redirect> redirects = new ArrayList<>(0);
    do {
      skipBlanks();
    } while (redirections.read(redirects));
    return redirects.isEmpty() ? compound : new Node.Redirected(compound, redirects);
  }

  private Node simple() {
    List<Word> assignments = new ArrayList<>(0);
    List<Word> arguments = new ArrayList<>(4);
    List<Redirect> redirects = new ArrayList<>(0);
    if (atListEnd()) {
      in.fail("a command is missing");
      return new Node.Sequence(List.of());
    }
    for (; ; skipBlanks()) {
      if (redirections.read(redirects)) {
        continue;
      }
      if (!words.atWord()) {
        break;
      }
      Word word = arguments.isEmpty() ? words.first() : words.word();
      (arguments.isEmpty() && isAssignment(word) ? assignments : arguments).add(word);
    }
    if (in.peek() == '(' && arguments.size() == 1 && assignments.isEmpty() && redirects.isEmpty()) {
      return compounds.definition(arguments.get(0));
    }
    if (arguments.isEmpty() && assignments.isEmpty() && redirects.isEmpty()) {
      in.unexpected();
    }
    return new Node.Simple(assignments, arguments, redirects);
  }

  private static boolean isAssignment(Word word) {
    if (word.pieces().isEmpty()
        || !(word.pieces().get(0) instanceof Word.Text first)
        || first.quoted()) {
      return false;
    }
    String text = first.value();
    int end = Words.nameEnd(text, 0);
    if (end == 0 || Words.isDigit(text.charAt(0))) {
      return false;
    }
    if (end == text.length() - 1 && text.charAt(end) == '[' && word.pieces().size() > 2) {
      return word.pieces().get(2) instanceof Word.Text rest
          && !rest.quoted()
          && (rest.value().startsWith("]=") || rest.value().startsWith("]+="));
    }
    return text.startsWith("=", end) || text.startsWith("+=", end);
  }

  /** Skips spaces, and a comment. */
  void skipBlanks() {
    while (in.peek() == ' ' || in.peek() == '\t') {
      in.at++;
    }
    if (in.peek() == '#') {
      in.skipLine();
    }
  }

  /** Skips to the next token, and reads the here-documents that are due. True if a line ended. */
  boolean skipLines() {
    boolean any = false;
    for (skipBlanks(); in.accept('\n'); skipBlanks()) {
      redirections.readBodies();
      any = true;
    }
    return any;
  }

  boolean seesKeyword(String keyword) {
    int start = in.at;
    boolean seen = in.accept(keyword) && WordParser.endsWord(in.peek());
    in.at = start;
    return seen;
  }

  boolean keyword(String keyword) {
    skipBlanks();
    if (!seesKeyword(keyword)) {
      return false;
    }
    in.accept(keyword);
    skipBlanks();
    return true;
  }
}
