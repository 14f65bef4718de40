package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.List;

/** Finds the files that a glob names on the disk, within the call's budget. */
final class Globs {
  private static final int LONGEST_GLOB = 255;

  private Globs() {}

  static List<String> expand(String path, Disk disk, LookupBudget budget) {
    List<String> found = List.of(path.startsWith("/") ? "/" : path.substring(0, 2));
    for (String segment : Words.split(path.substring(found.get(0).length()), '/')) {
      List<String> next = new ArrayList<>();
      for (String directory : found) {
        if (!Marks.hasGlob(segment)) {
          next.add(Segments.child(directory, segment));
        } else if (!budget.exceeded()) {
          addMatches(directory, segment, disk, budget, next);
        }
      }
      found = next;
    }
    return found;
  }

  private static void addMatches(
      String directory, String glob, Disk disk, LookupBudget budget, List<String> matches) {
    List<String> names = disk.list(directory);
    if (!budget.list(names.size())
        || !budget.require(names.isEmpty() || glob.length() <= LONGEST_GLOB)) {
      return;
    }
    for (String name : names) {
      boolean visible = !name.startsWith(".") || glob.startsWith(".");
      if (visible && Wildcard.matches(glob, name) && budget.match()) {
        matches.add(Segments.child(directory, Marks.clean(name)));
      }
    }
  }
}
