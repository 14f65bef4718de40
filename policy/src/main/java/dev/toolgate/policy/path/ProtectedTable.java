package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The protected table of {@code paths.txt}, with this machine's home and Toolgate's own files. */
final class ProtectedTable {
  private static final Map<String, List<String>> DATA = DataFile.sections("paths.txt");
  private static final Map<String, PathTrie<Entry>> BY_HOME = new ConcurrentHashMap<>();

  /** A pattern's row; an exception takes a path out of the row again. */
  private record Entry(Protection row, boolean exception) {}

  /** A row that the path's first {@code depth} names fall under. */
  record Match(Protection row, int depth) {}

  private final PathTrie<Entry> table;
  private final PathTrie<String> vital = new PathTrie<>();
  private final PathTrie<String> disks = new PathTrie<>();
  private final PathTrie<String> temporary = new PathTrie<>();
  private final PathTrie<String> leadsThere = new PathTrie<>();
  private final PathSet own;
  private final PathSet programs;

  ProtectedTable(Machine machine, PolicyPaths roots) {
    String home = roots.names().home();
    table = BY_HOME.computeIfAbsent(home, ProtectedTable::load);
    own = new PathSet(machine.ownPaths(), roots);
    programs = new PathSet(machine.programDirectories(), roots);
    patterns("leads-there", home).forEach(pattern -> leadsThere.add(pattern, pattern));
    patterns("vital", home).forEach(pattern -> vital.add(pattern, pattern));
    patterns("disk", home).forEach(pattern -> disks.add(pattern, pattern));
    lines("temporary").forEach(pattern -> temporary.add(pattern, pattern));
  }

  private static PathTrie<Entry> load(String home) {
    PathTrie<Entry> trie = new PathTrie<>();
    for (Protection row : EnumSet.complementOf(EnumSet.of(Protection.OWN))) {
      for (String pattern : patterns(row.section, home)) {
        boolean exception = pattern.startsWith("!");
        trie.add(pattern.substring(exception ? 1 : 0), new Entry(row, exception));
      }
    }
    return trie;
  }

  private static List<String> patterns(String section, String home) {
    List<String> patterns = new ArrayList<>();
    for (String line : lines(section)) {
      if (line.startsWith("~") || line.startsWith("$HOME/")) {
        String rest = line.replaceFirst("^(~|\\$HOME)", "");
        if (line.startsWith("~/")) {
          patterns.add(rest.substring(1));
        }
        if (!Marks.isUnknown(home.charAt(0))) {
          patterns.add(home + rest);
          // In a Windows directory, a home that has no drive is taken to be on that directory's.
          patterns.addAll(home.startsWith("/") ? onDrives("C:" + home + rest) : List.of());
        }
        lines("homes").forEach(place -> patterns.addAll(onDrives(place + rest)));
      } else {
        patterns.addAll(onDrives(line));
      }
    }
    return patterns;
  }

  private static List<String> onDrives(String pattern) {
    return pattern.startsWith("C:")
        ? lines("drives").stream().map(drive -> drive + pattern.substring(2)).toList()
        : List.of(pattern);
  }

  private static List<String> lines(String section) {
    return Objects.requireNonNull(DATA.get(section), section);
  }

  List<Match> match(List<String> segments, boolean tree) {
    List<PathTrie.Hit<Entry>> hits = table.match(segments, tree);
    List<PathTrie.Hit<String>> ownHits = own.hits(segments, tree);
    if (hits.isEmpty() && ownHits.isEmpty()) {
      return List.of();
    }
    List<Match> matches = new ArrayList<>();
    ownHits.forEach(hit -> matches.add(new Match(Protection.OWN, hit.depth())));
    Map<Protection, Integer> excepted = new EnumMap<>(Protection.class);
    for (PathTrie.Hit<Entry> hit : hits) {
      if (hit.value().exception() && hit.exact() && hit.depth() <= segments.size()) {
        excepted.merge(hit.value().row(), hit.depth(), Math::max);
      }
    }
    for (PathTrie.Hit<Entry> hit : hits) {
      Protection row = hit.value().row();
      if (!hit.value().exception() && hit.depth() > excepted.getOrDefault(row, -1)) {
        matches.add(new Match(row, hit.depth()));
      }
    }
    matches.sort(
        Comparator.comparing((Match match) -> match.depth() > segments.size())
            .thenComparing(Match::row));
    return matches;
  }

  /**
   * The matches that count only for a write: a program on the PATH, or a directory that leads to
   * what runs later.
   */
  List<Match> matchWrite(List<String> segments, boolean tree) {
    List<Match> matches = new ArrayList<>(0);
    programs.hits(segments, tree).stream()
        .filter(hit -> hit.depth() >= segments.size() - 1)
        .forEach(hit -> matches.add(new Match(Protection.RUNS_LATER, hit.depth())));
    if (leadsThere.match(segments, false).stream()
        .anyMatch(hit -> hit.exact() && hit.depth() == segments.size())) {
      matches.add(new Match(Protection.RUNS_LATER, segments.size()));
    }
    return matches;
  }

  /** Whether the path is the root, a home or a system directory, or all that one holds. */
  boolean isVital(List<String> segments) {
    int size = segments.size();
    while (size > 0 && segments.get(size - 1).chars().allMatch(c -> c == Marks.ANY || c == '.')) {
      size--;
    }
    int depth = size;
    return vital.match(segments.subList(0, depth), false).stream()
        .anyMatch(hit -> hit.depth() == depth);
  }

  /**
   * Whether the path is inside a temporary directory, and is not the directory or all that it
   * holds.
   */
  boolean isTemporary(List<String> segments) {
    return temporary.match(segments, false).stream()
        .anyMatch(
            hit ->
                hit.exact()
                    && hit.depth() < segments.size()
                    && segments.get(hit.depth()).charAt(0) > Marks.LAST);
  }

  boolean isRawDisk(List<String> segments) {
    return !disks.match(segments, false).isEmpty();
  }
}
