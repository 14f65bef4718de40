package dev.toolgate.policy.command;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.shell.Redirect;
import dev.toolgate.policy.shell.Word;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Expands words as far as they can be known, with {@link Marks} for the rest, and follows their
 * substitutions.
 */
final class Expander {
  /** What a process substitution is to the command that gets it. */
  static final String PIPE = "/dev/fd/63";

  /** What expanding a piece costs beyond its length. */
  private static final int STEP = 4;

  /** What stands before an element's value, as in {@code ([key]=value)}. */
  private static final Pattern KEY = Pattern.compile("^[" + Marks.CLASS + "\\[][^]]*+]=");

  private static final String BLANKS = " \t\n";

  private static final int ELEMENTS_BUDGET = 16_384;

  private static final List<String> REPLACING = List.of("!", "[]", "/", "//");

  private final Context context;
  private final int choice;

  /** How many choices there are of variables' possible values. */
  int choices = 1;

  /** What the substitutions so far have printed. */
  Flow substituted = Flow.NONE;

  /** Whether a word so far may turn out to be several, or an option that is not seen. */
  boolean loose;

  /** A variable of the environment that has been expanded, and may hold a secret. */
  @Nullable String exposed;

  /** Takes each variable's {@code choice}th possible value, or its last. */
  Expander(Context context, int choice) {
    this.context = context;
    this.choice = choice;
  }

  /** Expands something once for each choice of its variables' possible values. */
  static <T> List<T> eachChoice(Context context, Function<Expander, T> expand) {
    List<T> results = new ArrayList<>(1);
    for (int choice = 0, choices = 1; choice < choices; choice++) {
      Expander expander = new Expander(context, choice);
      if (choice == 0) {
        results.add(expand.apply(expander));
      } else {
        context
            .analysis()
            .repeat(
                () -> {
                  results.add(expand.apply(expander));
                  return Flow.NONE;
                });
      }
      choices = Math.max(choices, expander.choices);
    }
    return results;
  }

  List<String> fields(List<Word> words) {
    List<String> fields = new ArrayList<>(words.size());
    words.forEach(word -> addFields(word, fields));
    return fields;
  }

  void addFields(Word word, List<String> fields) {
    String plain = word.bare();
    if (plain != null && isInert(plain)) {
      context.analysis().step(plain.length() + STEP);
      fields.add(plain);
      return;
    }
    if (assignsArray(word)) {
      fields.add(assignment(word));
      return;
    }
    Braces.expand(expand(word, true), context.analysis())
        .forEach(each -> split(each, word, fields));
  }

  /** Most words are: they have no wildcard, brace or mark. */
  private static boolean isInert(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= Marks.LAST || c == '*' || c == '?' || c == '[' || c == '{') {
        return false;
      }
    }
    return true;
  }

  /** One word that is neither split nor matched against files. */
  String text(Word word) {
    return expand(word, false).replace(Marks.BREAK, ' ');
  }

  /** The same for an assignment, in which an array's elements stay apart. */
  String assignment(Word word) {
    if (!assignsArray(word)) {
      return text(word);
    }
    String text = expand(word, false);
    int value = text.indexOf('=') + 1;
    return text.startsWith("+=", value - 2)
        ? text.substring(0, value) + Marks.BREAK + text.substring(value)
        : text;
  }

  private static boolean assignsArray(Word word) {
    return Lists.any(word.pieces(), piece -> piece instanceof Word.Array)
        && ShellVariables.isAssignment(word.sketch());
  }

  /** Words that run nothing; to PowerShell they are a value to print. */
  Flow printed(List<Word> words) {
    String text = String.join(" ", words.stream().map(this::text).toList());
    standAlone();
    return new Flow(context.dialect() == Dialect.POWERSHELL ? text : "", substituted.download());
  }

  /** Answers for words that belong to no command. */
  void standAlone() {
    if (exposed != null) {
      context.doubt("$" + exposed).expose();
    }
  }

  private static void split(String text, Word word, List<String> fields) {
    if (text.indexOf(Marks.BREAK) >= 0) {
      fields.addAll(Words.split(text, Marks.BREAK));
    } else if (!text.isEmpty()
        || word.pieces().stream()
            .anyMatch(
                piece ->
                    (piece instanceof Word.Text part && part.quoted())
                        || (piece instanceof Word.Output output && output.quoted())
                        || (piece instanceof Word.Variable variable
                            && variable.quoted()
                            && !isList(variable)))) {
      fields.add(text);
    }
  }

  private static boolean isList(Word.Variable variable) {
    return variable.name().equals("@") || variable.operator().equals("[@]");
  }

  private String expand(Word word, boolean asFields) {
    List<Word.Piece> pieces = word.pieces();
    if (pieces.size() == 1) {
      return piece(pieces.get(0), asFields, false);
    }
    StringBuilder out = new StringBuilder();
    for (Word.Piece piece : pieces) {
      out.append(piece(piece, asFields, true));
    }
    return out.toString();
  }

  private String piece(Word.Piece piece, boolean asFields, boolean partial) {
    context.analysis().step(STEP + (piece instanceof Word.Text text ? text.value().length() : 0));
    if (piece instanceof Word.Text text) {
      context.analysis().quotesCommand |= text.value().contains("$(") || text.value().contains("`");
      // PowerShell's cmdlets match wildcards themselves, quoted or not.
      if (!asFields || (text.quoted() && context.dialect() != Dialect.POWERSHELL)) {
        return text.value();
      }
      String value = Marks.glob(text.value());
      return context.dialect().isWindows() || (!partial && value.indexOf('{') < 0)
          ? value
          : Braces.mark(value);
    }
    if (piece instanceof Word.Variable variable) {
      String value = variable(variable);
      return asFields && !variable.quoted() ? unquoted(value) : value;
    }
    if (piece instanceof Word.Output output) {
      String printed = follow(output.body(), context).text();
      String value =
          printed == null ? Marks.UNKNOWN : context.analysis().recall(printed).stripTrailing();
      context.analysis().estimated |=
          (value.length() != 1 || !Marks.hasUnknown(value)) && !printsExactly(output.body());
      return asFields && !output.quoted() ? unquoted(value) : value;
    }
    if (piece instanceof Word.Pipe pipe) {
      follow(pipe.body(), pipe.consumes() ? context.fed(Flow.UNKNOWN) : context);
      return PIPE;
    }
    if (piece instanceof Word.Array array) {
      List<String> elements = fields(array.elements());
      elements.stream()
          .filter(element -> Marks.unglob(element).startsWith("["))
          .forEach(element -> Subscripts.ofName(element, context));
      return String.join(
          String.valueOf(Marks.BREAK),
          Lists.map(elements, element -> KEY.matcher(element).replaceFirst("")));
    }
    expression((Word.Arithmetic) piece);
    return String.valueOf(Marks.AMBIENT);
  }

  private String expression(Word.Arithmetic arithmetic) {
    String expression = text(arithmetic.expression());
    Subscripts.ofExpression(expression, substituted.download(), context);
    return expression;
  }

  /** Whether it is a bare {@code pwd}, or a bare {@code cat} of a here-document. */
  private static boolean printsExactly(Node body) {
    return body instanceof Node.Simple simple
        && simple.words().size() == 1
        && List.of("cat", "pwd").contains(String.valueOf(simple.words().get(0).bare()))
        && simple.redirects().stream().allMatch(each -> each.kind() == Redirect.Kind.TEXT);
  }

  private Flow follow(Node body, Context inner) {
    Flow printed = Walker.apart(body, inner);
    substituted = substituted.then(printed);
    return printed;
  }

  private String unquoted(String value) {
    loose |= value.contains(Marks.UNKNOWN) || Marks.hasGlob(value);
    // A shell that the command starts does not inherit IFS, so the usual separators count too.
    List<String> set = context.scope().get("IFS");
    String separators =
        set.isEmpty()
            ? BLANKS
            : pick(
                Stream.concat(
                        Stream.of(BLANKS), set.stream().filter(Predicate.not(Marks::hasUnknown)))
                    .toList());
    // Blanks cost nothing, or padding that used up the budget would keep words together.
    boolean free = separators.equals(BLANKS);
    String text = value;
    for (int i = 0;
        i < separators.length() && (free || context.analysis().afford(text.length()));
        i++) {
      text = text.replace(separators.charAt(i), Marks.BREAK);
    }
    return Marks.glob(text);
  }

  private String variable(Word.Variable variable) {
    String operand =
        variable.operator().equals("[]")
            ? expression((Word.Arithmetic) variable.operand().pieces().get(0))
            : text(variable.operand());
    String value = elements(variable, value(variable.name()));
    note(variable);
    switch (variable.operator()) {
      case "", "[@]", "[*]", "?", ":?", Word.Variable.ENVIRONMENT -> {
        return value;
      }
      case Word.Variable.LENGTH -> {
        return String.valueOf(Marks.AMBIENT);
      }
      case Word.Variable.INDIRECT -> {
        Subscripts.ofName(value, context);
        exposed = "!" + variable.name();
        return context.scope().get(variable.name()).isEmpty()
            ? String.valueOf(Marks.AMBIENT)
            : Marks.UNKNOWN;
      }
      case "-", ":-", "=", ":=" -> {
        if (variable.operator().endsWith("=")) {
          context.scope().maySet(variable.name(), operand);
        }
        if (value.isEmpty() && variable.operator().startsWith(":")) {
          return operand;
        }
        return value.isEmpty() || Marks.hasUnknown(value) ? pick(List.of(operand, value)) : value;
      }
      case "+", ":+" -> {
        context.analysis().estimated = true;
        return value.isEmpty() || Marks.hasUnknown(value) ? pick(List.of(operand, "")) : operand;
      }
      case "*" -> {
        return String.valueOf(Marks.ANY);
      }
      case "@P" -> {
        context
            .begin(List.of(), 0)
            .obscure("`${" + variable.name() + "@P}` runs what the variable holds");
        Subscripts.ofPrompt(value, context);
        return Marks.UNKNOWN;
      }
      default -> {
        // A replacement can make anything of a value from the environment.
        loose |=
            REPLACING.contains(variable.operator()) && context.scope().mayInherit(variable.name());
        return context.scope().get(variable.name()).isEmpty() && !variable.name().isEmpty()
            ? String.valueOf(Marks.AMBIENT)
            : estimate(variable, value, operand);
      }
    }
  }

  /** The likeliest parts of a value are judged first, and the last choice is an unknown one. */
  private String estimate(Word.Variable variable, String value, String operand) {
    if (context.dialect().isWindows()
        || value.equals(Marks.UNKNOWN)
        || !context.analysis().spares(0)) {
      return Marks.UNKNOWN;
    }
    List<String> likely =
        switch (variable.operator()) {
          case "[]" -> element(value, operand);
          case "#", "##", "%", "%%", "/", "//" ->
              Stream.ofNullable(Substrings.edited(value, variable.operator(), operand)).toList();
          default -> List.of();
        };
    if (likely.isEmpty()) {
      return Marks.UNKNOWN;
    }
    int known = Math.max(likely.size(), context.scope().get(variable.name()).size());
    choices = Math.max(choices, known + 1);
    return choice < known ? pick(likely) : Marks.UNKNOWN;
  }

  /** A subscript that is not a number may name any element, and each costs the array's length. */
  private static List<String> element(String array, String subscript) {
    Stream<String> elements = Words.split(array, Marks.BREAK).stream();
    return subscript.matches("\\d{1,6}")
        ? elements.skip(Integer.parseInt(subscript)).limit(1).toList()
        : elements.limit(ELEMENTS_BUDGET / (array.length() + 1)).toList();
  }

  /** What a parameter takes of a value that has several elements. */
  private String elements(Word.Variable variable, String value) {
    String name = variable.name();
    if (value.indexOf(Marks.BREAK) < 0 || context.dialect().isWindows()) {
      return value;
    }
    if (name.equals("*") || variable.operator().equals("[*]")) {
      return variable.quoted() ? value.replace(Marks.BREAK, ' ') : value;
    }
    // Of an array's bare name, zsh takes every element and bash the first.
    return name.equals("@") || !variable.operator().isEmpty()
        ? value
        : pick(List.of(value, value.substring(0, value.indexOf(Marks.BREAK))));
  }

  /** Notes what follows if the value may be one that the command has not assigned. */
  private void note(Word.Variable variable) {
    String name = variable.name();
    boolean inherits = context.scope().mayInherit(name);
    boolean environment =
        switch (context.dialect()) {
          case POWERSHELL -> variable.operator().equals(Word.Variable.ENVIRONMENT);
          // Shorter ones are a loop's, or the pieces of a format such as %h%n.
          case CMD -> name.length() > 2;
          case BASH, POSIX ->
              name.length() > 1
                  ? !Words.isDigit(name.charAt(0))
                  : !name.isEmpty() && Words.isLetter(name.charAt(0));
        };
    if (!environment) {
      // Parameters and the like hold what an earlier command gave them, but for these numbers.
      loose |= inherits && !"$?#!".contains(name);
    } else if (inherits ? !Environment.isPrintable(name) : Environment.isSecretName(name)) {
      exposed = name;
    }
  }

  private String value(String name) {
    List<String> values = context.scope().get(name);
    String value = values.isEmpty() ? Scope.INHERITED : pick(values);
    if (!value.equals(Scope.INHERITED)) {
      if (value.indexOf(Marks.COMPUTED) >= 0) {
        substituted = substituted.then(new Flow(null, context.scope().holdsDownload(name)));
      }
      return context.analysis().recall(value);
    }
    if (name.equals("PWD")) {
      return context.analysis().directory(pick(context.scope().directories));
    }
    String known =
        name.equals("IFS")
            ? " "
            : Character.isLowerCase(name.isEmpty() ? 'x' : name.charAt(0))
                ? null
                : context.analysis().names.variable(name);
    return known == null ? String.valueOf(Marks.AMBIENT) : known;
  }

  private String pick(List<String> values) {
    choices = Math.max(choices, values.size());
    return values.get(Math.min(choice, values.size() - 1));
  }
}
