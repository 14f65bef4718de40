package dev.toolgate.policy.command;

import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One shell's state: where it may be, and what its variables may hold. Doubt keeps every
 * possibility.
 */
final class Scope {
  private static final int MOST_DIRECTORIES = 6;
  private static final int MOST_VALUES = 8;

  /** Ends a name that no variable can have, so that the note is scoped as a variable is. */
  private static final String DOWNLOAD = " is a download";

  private static final String EVALUATED = " is evaluated";

  /** Among a variable's possible values, the one that it had before the command. */
  static final String INHERITED = String.valueOf(Marks.AMBIENT).repeat(2);

  final Site site;
  final Map<String, Node> functions = new HashMap<>(0);

  /** Where the shell may be. */
  List<String> directories;

  /** Where it is if the last command succeeded. */
  List<String> onSuccess;

  /** Whether a program's name may no longer mean the usual program. */
  boolean diverted;

  private final Map<String, List<String>> variables = new HashMap<>(0);
  private final List<Earlier> log = new ArrayList<>(0);

  private record Earlier(String name, List<String> values) {}

  Scope(Site site, List<String> directories) {
    this.site = site;
    this.directories = directories;
    onSuccess = directories;
  }

  /** A shell that this one starts. Any variable may have been exported, or may not. */
  Scope child(List<String> in) {
    Scope child = new Scope(site, in);
    child.diverted = diverted;
    variables.entrySet().stream()
        .limit(64)
        .forEach(
            entry ->
                child.variables.put(
                    entry.getKey(), union(entry.getValue(), List.of(INHERITED), MOST_VALUES)));
    return child;
  }

  /** Empty if the command has not set it. */
  List<String> get(String name) {
    return variables.getOrDefault(name, List.of());
  }

  void set(String name, String value) {
    set(name, List.of(value));
  }

  /** Sets all the values that the variable may hold. */
  void set(String name, List<String> values) {
    log.add(new Earlier(name, get(name)));
    variables.put(name, values);
  }

  /** Follows something under assignments that hold for it alone, as in {@code A=1 sh -c ...}. */
  <T> T with(List<String> assignments, Supplier<T> walk) {
    int before = mark();
    for (String assignment : assignments) {
      int end = Words.nameEnd(assignment, 0);
      if (assignment.startsWith("=", end)) {
        set(assignment.substring(0, end), assignment.substring(end + 1));
      }
    }
    int assigned = mark();
    T result = walk.get();
    if (mark() == assigned) {
      undo(before);
    } else if (assigned > before) {
      doubt(before);
    }
    return result;
  }

  /** Adds a value that the variable may hold. */
  void maySet(String name, String value) {
    int mark = mark();
    set(name, value);
    doubt(mark);
  }

  boolean mayInherit(String name) {
    List<String> values = get(name);
    return values.isEmpty() || values.contains(INHERITED) || values.size() == MOST_VALUES;
  }

  void markEvaluated(String name) {
    set(name + EVALUATED, "");
  }

  /** Whether the shell evaluates what the variable is assigned, as after {@code declare -i}. */
  boolean isEvaluated(String name) {
    return !get(name + EVALUATED).isEmpty();
  }

  void markDownload(String name) {
    set(name + DOWNLOAD, "");
  }

  /** Whether the variable may hold what came from the network. */
  boolean holdsDownload(String name) {
    return !get(name + DOWNLOAD).isEmpty();
  }

  /** The start of commands that may not run, or whose assignments end with them. */
  int mark() {
    return log.size();
  }

  /** What was assigned since the mark may not have been. */
  void doubt(int mark) {
    for (Earlier earlier : log.subList(mark, log.size())) {
      List<String> old = earlier.values().isEmpty() ? List.of(INHERITED) : earlier.values();
      variables.put(earlier.name(), union(get(earlier.name()), old, MOST_VALUES));
    }
  }

  /** What was assigned since the mark is as before. */
  void undo(int mark) {
    while (log.size() > mark) {
      Earlier earlier = log.remove(log.size() - 1);
      variables.put(earlier.name(), earlier.values());
    }
  }

  void moveTo(List<String> places) {
    directories = places;
    onSuccess = places;
  }

  static List<String> either(List<String> first, List<String> second) {
    return union(first, second, MOST_DIRECTORIES);
  }

  private static List<String> union(List<String> first, List<String> second, int most) {
    if (first.containsAll(second)) {
      return first;
    }
    List<String> all = new ArrayList<>(first);
    for (String value : second) {
      if (!all.contains(value)) {
        all.add(value);
      }
    }
    if (all.size() <= most) {
      return all;
    }
    return Stream.concat(all.stream().limit(most - 1), Stream.of(Marks.UNKNOWN))
        .distinct()
        .toList();
  }
}
