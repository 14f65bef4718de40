package dev.toolgate.policy.command;

import dev.toolgate.policy.text.Marks;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of a value that {@code dirname}, {@code basename} and bash's own operators give. */
final class Substrings {
  private static final int LONGEST = 256;

  private Substrings() {}

  /**
   * The likeliest result of an operator such as {@code %} or {@code /}; null if there is no
   * telling. One star in the pattern keeps the matching quick.
   */
  static @Nullable String edited(String value, String operator, String operand) {
    String[] parts = operator.startsWith("/") ? operand.split("/", 2) : new String[] {operand};
    String glob = parts[0];
    String replacement = parts.length > 1 ? parts[1] : "";
    if (value.length() + operand.length() > LONGEST
        || glob.isEmpty()
        || Marks.hasAny(glob)
        || glob.contains("[")
        || glob.indexOf('*') != glob.lastIndexOf('*')) {
      return null;
    }
    String pattern =
        Pattern.quote(glob)
            .replace("?", "\\E.\\Q")
            .replace("*", operator.equals("#") ? "\\E.*?\\Q" : "\\E.*\\Q");
    String text = Marks.matched(value);
    return switch (operator) {
      case "#", "##" -> text.replaceFirst("^" + pattern, "");
      case "%" -> text.replaceFirst("^(.*)" + pattern + "$", "$1");
      case "%%" -> text.replaceFirst(pattern + "$", "");
      case "/" -> text.replaceFirst(pattern, Matcher.quoteReplacement(replacement));
      default -> text.replaceAll(pattern, Matcher.quoteReplacement(replacement));
    };
  }

  /** What {@code dirname} or {@code basename} prints; null if there is no telling. */
  static @Nullable Flow ofPath(boolean directory, List<String> arguments) {
    if (arguments.isEmpty()
        || arguments.size() > (directory ? 1 : 2)
        || arguments.get(0).length() > LONGEST) {
      return null;
    }
    String path = arguments.get(0).replaceFirst("(?<=[^/])/+$", "");
    int slash = path.lastIndexOf('/');
    String name = path.substring(slash + 1);
    if (path.startsWith("-")
        || name.isEmpty()
        || Marks.hasUnknown(name)
        || Marks.hasAny(String.join("", arguments.subList(1, arguments.size())))) {
      return null;
    }
    if (arguments.size() == 2
        && name.endsWith(arguments.get(1))
        && !name.equals(arguments.get(1))) {
      name = name.substring(0, name.length() - arguments.get(1).length());
    }
    return Flow.of(
        Marks.matched(!directory ? name : slash < 0 ? "." : path.substring(0, Math.max(1, slash)))
            + "\n");
  }
}
