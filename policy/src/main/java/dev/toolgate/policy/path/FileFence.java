package dev.toolgate.policy.path;

import dev.toolgate.policy.model.FileAccess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A policy's {@code files}: the longest match decides. */
final class FileFence {
  private final Map<String, FileAccess> exact = new HashMap<>();
  private final PathTrie<FileAccess> anyCase = new PathTrie<>();
  private final @Nullable FileAccess elsewhere;

  FileFence(Map<String, FileAccess> files, PolicyPaths roots) {
    elsewhere = files.get("*");
    files.forEach(
        (directory, access) -> {
          for (String path :
              directory.equals("*") ? List.<String>of() : roots.spellings(directory)) {
            exact.merge(key(path), access, (a, b) -> a == b ? a : FileAccess.RO);
            anyCase.add(path, access);
          }
        });
  }

  private static String key(String path) {
    return PathNames.hasDrive(path) ? Segments.fold(path) : path;
  }

  /** What the policy allows at the path; null for nothing. */
  @Nullable FileAccess at(String path, List<String> segments, boolean tree) {
    FileAccess access = longestMatch(key(path));
    // Another letter case may name the same file, so it can take a right away but never give one.
    PathTrie.Hit<FileAccess> deepest = null;
    for (PathTrie.Hit<FileAccess> hit : anyCase.match(segments, tree)) {
      boolean reached = hit.depth() > segments.size() || !hit.exact();
      if (reached && hit.value() == FileAccess.RO) {
        return access == null ? null : FileAccess.RO;
      }
      if (!reached
          && (deepest == null || hit.depth() > deepest.depth() || hit.value() == FileAccess.RO)) {
        deepest = hit;
      }
    }
    return access == FileAccess.RW && deepest != null ? deepest.value() : access;
  }

  /** The most that the policy allows anywhere, for a path that could be anywhere. */
  @Nullable FileAccess best() {
    if (elsewhere == FileAccess.RW || exact.containsValue(FileAccess.RW)) {
      return FileAccess.RW;
    }
    return elsewhere == null && exact.isEmpty() ? null : FileAccess.RO;
  }

  private @Nullable FileAccess longestMatch(String path) {
    for (int end = path.length(); end >= 0; end = path.lastIndexOf('/', end - 1)) {
      FileAccess access =
          end > PathFirewall.LONGEST_PATH
              ? null
              : exact.get(end == 0 ? "/" : path.substring(0, end));
      if (access != null) {
        return access;
      }
    }
    return elsewhere;
  }
}
