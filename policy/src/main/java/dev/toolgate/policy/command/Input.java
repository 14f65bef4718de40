package dev.toolgate.policy.command;

import dev.toolgate.policy.program.Slot;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.List;
import java.util.regex.Pattern;

/** What {@code read} and {@code mapfile} take from an input whose text is known. */
final class Input {
  private static final int MOST_SEPARATORS = 8;

  private Input() {}

  /** Empty if the input is not known, or is too long to follow. */
  static List<String> lines(Context context) {
    String text = context.stdin().text();
    return text != null && context.analysis().spares(text.length())
        ? text.lines().filter(line -> !line.isBlank()).toList()
        : List.of();
  }

  /**
   * Adds the likeliest value to each variable's unknown one, which stays because options and
   * earlier readers decide how much of the input is taken.
   */
  static void read(String name, List<Slot> variables, Invocation invocation, Context context) {
    List<String> lines = lines(context);
    if (lines.isEmpty() || variables.isEmpty()) {
      return;
    }
    boolean whole = !name.equals("read");
    boolean array = whole || "-a".equals(variables.get(0).option());
    List<String> fields =
        whole
            ? lines
            : fields(
                lines.get(0),
                separators(invocation, context.scope()),
                array ? 0 : variables.size());
    if (array) {
      fields = List.of(String.join(String.valueOf(Marks.BREAK), fields));
    }
    for (int i = 0; i < Math.min(fields.size(), variables.size()); i++) {
      String variable = variables.get(i).value();
      context
          .scope()
          .set(
              variable.substring(0, Words.nameEnd(variable, 0)),
              List.of(fields.get(i), Marks.UNKNOWN));
    }
  }

  private static String separators(Invocation invocation, Scope scope) {
    List<String> set = scope.get("IFS");
    return invocation.words.subList(0, invocation.start).stream()
        .filter(word -> word.startsWith("IFS="))
        .map(word -> word.substring("IFS=".length()))
        .findFirst()
        .orElse(set.isEmpty() || Marks.hasAny(set.get(0)) ? " \t" : set.get(0));
  }

  /** The last of {@code most} fields takes the rest of the line; zero sets no limit. */
  private static List<String> fields(String line, String separators, int most) {
    if (separators.isEmpty() || separators.length() > MOST_SEPARATORS) {
      return List.of(line);
    }
    String any = "[" + Pattern.quote(separators) + "]";
    return List.of(
        separators.contains(" ") ? line.strip().split(any + "+", most) : line.split(any, most));
  }
}
