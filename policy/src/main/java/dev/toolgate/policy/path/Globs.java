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

  static List<String> expand(String path, Disk disk, PathReport report) {
    List<String> found = List.of(path.startsWith("/") ? "/" : path.substring(0, 2));
    for (String segment : Words.split(path.substring(found.get(0).length()), '/')) {
      List<String> next = new ArrayList<>();
      for (String directory : found) {
        if (!Marks.hasGlob(segment)) {
          next.add(Segments.child(directory, segment));
        } else if (segment.length() <= LONGEST_GLOB && report.entriesLeft-- > 0) {
          for (String name : disk.list(directory)) {
            boolean visible = !name.startsWith(".") || segment.startsWith(".");
            if (report.entriesLeft-- > 0 && visible && Wildcard.matches(segment, name)) {
              next.add(Segments.child(directory, Marks.clean(name)));
            }
          }
        }
      }
      found = next;
    }
    return found;
  }
}
