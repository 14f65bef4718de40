package dev.toolgate.policy.command;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.text.Marks;
import java.util.List;

/** Where {@code popd} returns to. Each level is kept as a variable, so it is scoped as one is. */
final class DirectoryStack {
  /** No variable can have this name, nor those of the levels, which add a number to it. */
  private static final String DEPTH = "directory stack";

  private DirectoryStack() {}

  /** Follows a command that changes the directory. True if it has returned to a known one. */
  static boolean follow(String name, List<String> arguments, Scope scope) {
    List<String> depths = scope.get(DEPTH);
    int depth =
        depths.size() == 1 && !Marks.hasAny(depths.get(0)) ? Integer.parseInt(depths.get(0)) : 0;
    if (name.equals("popd") && arguments.isEmpty() && depth > 0) {
      scope.set(DEPTH, Integer.toString(depth - 1));
      // If the pushd failed, popd takes an entry from before the command.
      List<String> pushed =
          Lists.map(
              scope.get(DEPTH + (depth - 1)),
              it -> it.equals(Scope.INHERITED) ? Marks.UNKNOWN : it);
      scope.moveTo(Scope.either(pushed, List.of(Marks.UNKNOWN)));
      return true;
    }
    if (name.equals("pushd") && arguments.size() == 1 && !arguments.get(0).matches("(?s)[-+].*")) {
      scope.set(DEPTH + depth, scope.directories);
      scope.set(DEPTH, Integer.toString(depth + 1));
    } else if (depth > 0) {
      // Options reorder the stack, and after a cd a failed popd would leave the shell elsewhere.
      scope.set(DEPTH, "0");
    }
    return false;
  }
}
