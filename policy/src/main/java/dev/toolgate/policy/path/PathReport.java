package dev.toolgate.policy.path;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.PathNote;
import dev.toolgate.policy.model.PathUse;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the paths of one call have turned out to be. */
public final class PathReport {
  private static final int BYTES_PER_PATH = 400;

  record Seen(String path, Use use, boolean tree, boolean inWorkspace, Set<PathNote> notes) {
    PathUse shown() {
      return new PathUse(Marks.show(path), use.access(), inWorkspace);
    }
  }

  final List<Seen> seen = new ArrayList<>();
  private final Set<Hazard> hazards = EnumSet.noneOf(Hazard.class);

  final LookupBudget budget;

  public PathReport() {
    this(new LookupBudget());
  }

  private PathReport(LookupBudget budget) {
    this.budget = budget;
  }

  /** A report of its own for a less likely reading, whose look-ups count against this call's. */
  public PathReport aside() {
    return new PathReport(budget);
  }

  /**
   * Whether some file that the call may touch was not looked up, so that a link could be missed.
   */
  public boolean incomplete() {
    return budget.exceeded();
  }

  public Set<Hazard> hazards() {
    return hazards;
  }

  /** Roughly the bytes of memory that the paths keep. */
  public long cost() {
    long cost = 0;
    for (Seen one : seen) {
      cost += BYTES_PER_PATH + 2L * one.path().length();
    }
    return cost;
  }

  public List<PathUse> uses() {
    Set<PathUse> uses = new LinkedHashSet<>();
    for (Seen one : seen) {
      uses.add(one.shown());
    }
    return List.copyOf(uses);
  }

  /**
   * A path is a guess if any of its uses is. The other notes reassure, so every use must have them.
   */
  public Map<PathUse, Set<PathNote>> notes() {
    if (!Lists.any(seen, one -> !one.notes().isEmpty())) {
      return Map.of();
    }
    Map<PathUse, Set<PathNote>> notes = new HashMap<>();
    for (Seen one : seen) {
      Set<PathNote> shared = notes.computeIfAbsent(one.shown(), use -> new HashSet<>(one.notes()));
      shared.removeIf(note -> note != PathNote.GUESS && !one.notes().contains(note));
      if (one.notes().contains(PathNote.GUESS)) {
        shared.add(PathNote.GUESS);
      }
    }
    notes.values().removeIf(Set::isEmpty);
    return notes;
  }

  /** Whether there is a path, and all are in the workspace. */
  public boolean allInWorkspace() {
    return !seen.isEmpty() && noneOutsideWorkspace();
  }

  public boolean noneOutsideWorkspace() {
    for (Seen one : seen) {
      if (!one.inWorkspace()) {
        return false;
      }
    }
    return true;
  }

  boolean allWithin(List<String> directories) {
    return !seen.isEmpty()
        && seen.stream().allMatch(one -> Segments.withinAny(one.path(), directories));
  }
}
