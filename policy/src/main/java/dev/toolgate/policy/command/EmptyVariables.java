package dev.toolgate.policy.command;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.shell.Word;
import dev.toolgate.policy.text.Marks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a recursive or wildcard delete that an empty variable would aim at the root, a home or the
 * system.
 */
final class EmptyVariables {
  private EmptyVariables() {}

  /** Whether a word joins a path to an unknown value that nothing keeps from being empty. */
  static boolean mayShortenPath(Word word, List<String> fields) {
    return word.bare() == null
        && fields.stream()
            .anyMatch(it -> Marks.hasUnknown(it) && (it.contains("/") || it.contains("\\")))
        && word.pieces().stream().anyMatch(piece -> !(piece instanceof Word.Text))
        && word.pieces().stream().noneMatch(EmptyVariables::isNeverEmpty);
  }

  private static boolean isNeverEmpty(Word.Piece piece) {
    return piece instanceof Word.Variable variable
        && switch (variable.operator()) {
          case ":?" -> true;
          case ":-", ":=" ->
              variable.operand().pieces().stream()
                  .anyMatch(it -> it instanceof Word.Text text && !text.value().isEmpty());
          default -> false;
        };
  }

  static @Nullable Finding finding(Invocation invocation, PathFirewall firewall) {
    if (!isExposed(invocation)) {
      return null;
    }
    for (Touch touch : invocation.touches) {
      String emptied =
          touch.text().replace(String.valueOf(Marks.AMBIENT), "").replace(Marks.UNKNOWN, "");
      boolean wide =
          invocation.hazards.contains(Hazard.RECURSIVE_DELETE)
              ? touch.tree() && touch.use().changes()
              : touch.use() == Use.DELETE && Marks.hasGlob(emptied);
      if (wide && !emptied.isEmpty() && firewall.isVital(emptied, touch.base())) {
        return Finding.ask(
            Finding.Kind.DESTRUCTIVE,
            "approve.empty-variable",
            "If a variable in its path is empty, this wipes "
                + Marks.quote(emptied)
                + ". Spell the path out, or write the variable as `${NAME:?}`.");
      }
    }
    return null;
  }

  /** The word may have been written in a command that runs this one, such as {@code sudo}. */
  private static boolean isExposed(@Nullable Invocation invocation) {
    return invocation != null && (invocation.mayShortenPath || isExposed(invocation.parent));
  }
}
