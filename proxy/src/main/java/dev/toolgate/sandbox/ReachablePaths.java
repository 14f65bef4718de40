package dev.toolgate.sandbox;

import static java.util.Objects.requireNonNull;

import dev.toolgate.config.CeilingConfig;
import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.policy.text.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The real paths that a confined server may reach. The longest match decides. */
final class ReachablePaths {
  private static final int MAX_LINKS = 40;

  private ReachablePaths() {}

  /**
   * A path comes after those above it.
   *
   * @param needs the data file that lists what any program needs on this system
   */
  static SortedMap<Path, AccessLevel> of(CeilingConfig ceiling, String needs) throws IOException {
    Disk disk = ceiling.machine().disk();
    Map<Path, AccessLevel> written = new HashMap<>();
    requireNonNull(ceiling.policy().spec().files())
        .forEach(
            (key, access) ->
                written.put(
                    key.equals("*") ? Path.of("/") : ceiling.path(key),
                    access == FileAccess.RW ? AccessLevel.RW : AccessLevel.RO));
    SortedMap<Path, AccessLevel> fence = new TreeMap<>();
    written.forEach(
        (path, level) -> fence.merge(real(disk, path), level, (a, b) -> a.above(b) ? b : a));
    List<Path> writable =
        fence.keySet().stream().filter(at -> fence.get(at) == AccessLevel.RW).toList();
    for (Path path : written.keySet()) {
      if (!path.isAbsolute() || path.toString().contains("*")) {
        throw new IOException(
            "%s: files: the sandbox needs a plain directory, not %s"
                .formatted(ceiling.file(), path));
      }
      if (movable(path, writable, disk, 0)) {
        throw new IOException(
            "%s: files: %s is behind a link that the server could repoint; name its target instead"
                .formatted(ceiling.file(), path));
      }
    }
    for (String line : DataFile.lines(ReachablePaths.class, needs)) {
      String[] words = line.split(" ", 2);
      if (words.length == 2 && Files.exists(Path.of(words[1]))) {
        AccessLevel level = AccessLevel.valueOf(words[0].toUpperCase(Locale.ROOT));
        Path path = real(disk, Path.of(words[1]));
        if (level == AccessLevel.NONE || level.above(at(fence, path))) {
          fence.putIfAbsent(path, level);
        }
      }
    }
    for (String own : ceiling.machine().ownPaths()) {
      Path path = real(disk, Path.of(own));
      fence.keySet().removeIf(inner -> inner.startsWith(path));
      fence.put(path, AccessLevel.NONE);
    }
    return fence;
  }

  static AccessLevel at(Map<Path, AccessLevel> fence, Path path) {
    for (Path above = path; above != null; above = above.getParent()) {
      AccessLevel level = fence.get(above);
      if (level != null) {
        return level;
      }
    }
    return AccessLevel.NONE;
  }

  /** Whether a script could widen the next start's sandbox by changing a link on the way. */
  private static boolean movable(Path path, List<Path> writable, Disk disk, int links)
      throws IOException {
    for (Path step = path; step.getParent() != null; step = step.getParent()) {
      if (Files.isSymbolicLink(step)) {
        Path directory = real(disk, step.getParent());
        Path target = directory.resolve(Files.readSymbolicLink(step));
        if (links > MAX_LINKS
            || writable.stream().anyMatch(directory::startsWith)
            || movable(target, writable, disk, links + 1)) {
          return true;
        }
      }
    }
    return false;
  }

  private static Path real(Disk disk, Path path) {
    return Path.of(disk.resolve(path.toString()));
  }
}
