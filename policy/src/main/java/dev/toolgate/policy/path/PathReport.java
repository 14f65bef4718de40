package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.PathUse;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the paths of one call have turned out to be. */
public final class PathReport {
  record Seen(String path, Use use, boolean tree, boolean inWorkspace) {}

  final List<Seen> seen = new ArrayList<>();
  private final Set<Hazard> hazards = EnumSet.noneOf(Hazard.class);
  @Nullable String hiddenPath;

  /** How many more directory entries the call's globs may look at. */
  int entriesLeft = 2_000;

  public Set<Hazard> hazards() {
    return hazards;
  }

  /** The first hidden path, as the call wrote it. */
  public @Nullable String hiddenPath() {
    return hiddenPath;
  }

  public List<PathUse> uses() {
    Set<PathUse> uses = new LinkedHashSet<>();
    for (Seen one : seen) {
      uses.add(new PathUse(Marks.show(one.path()), one.use().access(), one.inWorkspace()));
    }
    return List.copyOf(uses);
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
