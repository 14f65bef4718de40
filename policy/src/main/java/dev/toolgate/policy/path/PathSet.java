package dev.toolgate.policy.path;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Directories, files and globs that a policy names. Each stands for all that is inside it too. */
public final class PathSet {
  private final PathTrie<String> trie = new PathTrie<>();
  private final boolean empty;

  /** Anything that is not absolute matches at any depth. */
  public PathSet(List<String> entries, PolicyPaths roots) {
    empty = entries.isEmpty();
    for (String entry : entries) {
      for (String pattern : alternatives(entry)) {
        roots.spellings(pattern).forEach(spelling -> trie.add(spelling, entry));
        // Brackets are common in directory names, such as app/[id].
        if (pattern.contains("[")) {
          roots
              .spellings(pattern)
              .forEach(s -> trie.add(s.replace('[', '?').replace(']', '?'), entry));
        }
      }
    }
  }

  private static List<String> alternatives(String pattern) {
    int close = pattern.indexOf('}');
    int open = pattern.lastIndexOf('{', close);
    if (open < 0) {
      return List.of(pattern);
    }
    List<String> all = new ArrayList<>();
    for (String choice : pattern.substring(open + 1, close).split(",", -1)) {
      all.addAll(alternatives(pattern.substring(0, open) + choice + pattern.substring(close + 1)));
    }
    return all;
  }

  public boolean isEmpty() {
    return empty;
  }

  List<PathTrie.Hit<String>> hits(List<String> segments, boolean tree) {
    return empty ? List.of() : trie.match(segments, tree);
  }

  /** The first of the touched paths that is in the set, or that is a tree holding part of it. */
  public @Nullable String firstIn(PathReport report) {
    for (int i = 0; !empty && i < report.seen.size(); i++) {
      PathReport.Seen seen = report.seen.get(i);
      if (!trie.match(Segments.of(seen.path()), seen.tree()).isEmpty()) {
        return seen.path();
      }
    }
    return null;
  }
}
