package dev.toolgate.policy.shell;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One word, before it is expanded. */
public record Word(List<Piece> pieces) {
  static final Word EMPTY = new Word(List.of());

  /** A run of text, or one expansion. */
  public sealed interface Piece {}

  public record Text(String value, boolean quoted) implements Piece {}

  /**
   * A parameter.
   *
   * @param operator what follows the name, such as {@code :-}; {@code [@]} or {@code [*]} for a
   *     whole array, {@code []} for the element that the operand names, and {@code !} for whatever
   *     makes the value impossible to tell; or one of the constants here
   */
  public record Variable(String name, String operator, Word operand, boolean quoted)
      implements Piece {
    /** As in <code>${#name}</code>. */
    public static final String LENGTH = "length";

    /** As in <code>${!name}</code>. */
    public static final String INDIRECT = "indirect";

    /** As in PowerShell's {@code $env:name}. */
    public static final String ENVIRONMENT = "env";
  }

  /** The output of a command, which is split into words unless it is quoted. */
  public record Output(Node body, boolean quoted) implements Piece {}

  /** A file that a command writes to, or with {@code consumes} reads from. */
  public record Pipe(Node body, boolean consumes) implements Piece {}

  public record Arithmetic(Word expression) implements Piece {}

  public record Array(List<Word> elements) implements Piece {}

  public static Word literal(String text) {
    return new Word(List.of(new Text(text, true)));
  }

  /** A word that the shell evaluates as arithmetic once it is expanded. */
  static Word arithmetic(Word expression) {
    return new Word(List.of(new Arithmetic(expression)));
  }

  static Word variable(String name, String operator) {
    return new Word(List.of(new Variable(name, operator, EMPTY, true)));
  }

  /** For a person: the text without its quotes, variables by name, and the rest left out. */
  public String sketch() {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      if (piece instanceof Text text) {
        out.append(text.value());
      } else if (piece instanceof Variable variable && !variable.name().isEmpty()) {
        boolean plain =
            variable.operator().isEmpty() || variable.operator().equals(Variable.ENVIRONMENT);
        out.append(
            plain && i == pieces.size() - 1
                ? "$" + variable.name()
                : "${" + variable.name() + (plain ? "}" : "…}"));
      } else {
        out.append(piece instanceof Output ? "$(…)" : "…");
      }
    }
    return out.toString();
  }

  /** The text of a word that has neither quotes nor expansions. */
  public @Nullable String bare() {
    return pieces.size() == 1 && pieces.get(0) instanceof Text text && !text.quoted()
        ? text.value()
        : null;
  }
}
