package dev.toolgate.policy.path;

import dev.toolgate.policy.model.Disk;
import dev.toolgate.policy.model.FileAccess;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.PolicySpec;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges one path, in the same way whether a file tool or a command names it. */
public final class PathFirewall {
  /** No kernel takes a longer path, so none is looked up. */
  static final int LONGEST_PATH = 4_096;

  private static final PathSet STREAMS =
      new PathSet(
          DataFile.section("paths.txt", "streams"),
          new PolicyPaths(new PathNames("/"), Disk.NONE, null));

  private final PolicyPaths roots;
  private final List<String> workspace;
  private final boolean workspaceInSystem;
  private final ProtectedTable table;
  private final PathSet hidden;
  private final PathSet unprotected;
  private final PathSet projects;
  private final @Nullable FileFence fence;

  public PathFirewall(PolicySpec spec, Machine machine, PolicyPaths roots) {
    this.roots = roots;
    workspace = spec.workspace() == null ? List.of() : roots.spellings(spec.workspace());
    table = new ProtectedTable(machine, roots);
    hidden = new PathSet(spec.deny(), roots);
    unprotected = new PathSet(spec.unprotect(), roots);
    projects =
        new PathSet(
            machine.workspaces().stream()
                .filter(each -> table.isTemporary(Segments.of(each)))
                .toList(),
            roots);
    fence = spec.files() == null ? null : new FileFence(spec.files(), roots);
    workspaceInSystem =
        workspace.stream()
            .map(Segments::of)
            .anyMatch(
                names ->
                    table.match(names, false).stream()
                        .anyMatch(m -> m.row() == Protection.SYSTEM && m.depth() < names.size()));
  }

  /** Whether the word is a descriptor or a sink such as {@code /dev/null}, and no file. */
  public static boolean isStream(String text) {
    if (!text.startsWith("/dev/") && !text.startsWith("/proc/self/fd/")) {
      return false;
    }
    if (text.equals("/dev/null")) {
      return true;
    }
    List<String> segments = Words.split(text, '/');
    return STREAMS.hits(segments, false).stream()
        .anyMatch(hit -> hit.exact() && hit.depth() == segments.size() && !text.contains(".."));
  }

  /** Whether a bare word, which would not otherwise look like a path, is a protected name. */
  public boolean isProtectedName(String word) {
    return !table.match(List.of(Marks.UNKNOWN, Segments.fold(word)), false).isEmpty();
  }

  /** Whether the path is one that no policy lets a command wipe. */
  public boolean isVital(String text, String base) {
    return roots.names().readings(text, base).stream().map(Segments::of).anyMatch(table::isVital);
  }

  public boolean hidesAnything() {
    return !hidden.isEmpty();
  }

  public boolean hides(String text, String base, Site site) {
    return paths(new Touch(Marks.clean(text), base, Use.READ, false, site), new LookupBudget())
        .stream()
        .anyMatch(path -> !hidden.hits(Segments.of(path), false).isEmpty());
  }

  /** Whether an absolute path is a credentials or environment file that is not unprotected. */
  public boolean protectsSecretsIn(String path) {
    List<String> segments = Segments.of(path);
    return table.match(segments, false).stream()
        .filter(
            match -> match.row() == Protection.CREDENTIALS || match.row() == Protection.ENVIRONMENT)
        .anyMatch(match -> match.depth() > opened(segments));
  }

  /** How deep in the path {@code unprotect} names a place, or -1. */
  private int opened(List<String> segments) {
    int opened = -1;
    for (PathTrie.Hit<String> hit : unprotected.hits(segments, false)) {
      opened = hit.exact() ? Math.max(opened, hit.depth()) : opened;
    }
    return opened;
  }

  public boolean allUnder(PathReport report, String prefix) {
    return report.allWithin(roots.spellings(prefix));
  }

  /** Whether {@code files} needs to know where a path is, and cannot. */
  public boolean cannotPlace(Touch touch) {
    return fence != null
        && Marks.isUnknown(roots.names().absolute(touch.text(), touch.base()).charAt(0))
        && fence.at("", List.of(), false) != FileAccess.RW;
  }

  /**
   * Whether {@code acceptEdits} covers a change to the path: in every reading it is known to be in
   * the workspace or a temporary directory. With no workspace, any known path is.
   */
  public boolean isRoutineEdit(Touch touch) {
    LookupBudget budget = new LookupBudget();
    return isStream(touch.text())
        || (paths(touch, budget).stream().allMatch(this::isRoutine) && !budget.exceeded());
  }

  /**
   * Whether the call is known to change only such paths. With no workspace, every edit is routine.
   */
  public boolean onlyRoutineEdits(PathReport report) {
    List<String> changed =
        report.seen.stream()
            .filter(seen -> seen.use().changes())
            .map(PathReport.Seen::path)
            .toList();
    return workspace.isEmpty()
        || (!changed.isEmpty() && changed.stream().allMatch(this::isRoutine));
  }

  /** Whether the disk shows that the path, in any reading, is a directory with something in it. */
  public boolean hasEntries(Touch touch) {
    return touch.site() == Site.LOCAL
        && paths(touch, new LookupBudget()).stream()
            .anyMatch(path -> !Marks.hasAny(path) && !roots.disk().list(path).isEmpty());
  }

  private boolean isRoutine(String path) {
    return !Marks.hasUnknown(path)
        && (workspace.isEmpty()
            || Segments.withinAny(path, workspace)
            || isScratch(Segments.of(path)));
  }

  /** Another project is no place for scratch files, even if it lies in a temporary directory. */
  private boolean isScratch(List<String> segments) {
    return table.isTemporary(segments) && projects.hits(segments, true).isEmpty();
  }

  /** What stands against any reading of the path. What was learnt goes into the report. */
  public List<Finding> judge(Touch touch, PathReport report) {
    if (isStream(touch.text())) {
      return List.of();
    }
    report.budget.judge(touch);
    List<Finding> found = new ArrayList<>(0);
    for (String path : paths(touch, report.budget)) {
      judge(path, touch, report, found);
    }
    return found;
  }

  private Collection<String> paths(Touch touch, LookupBudget budget) {
    List<String> readings = roots.names().readings(touch.text(), touch.base());
    if (touch.site() != Site.LOCAL || roots.disk() == Disk.NONE) {
      return readings;
    }
    Set<String> paths = new LinkedHashSet<>(readings);
    for (String path : readings) {
      if (Marks.hasGlob(path)
          && !Marks.hasUnknown(path)
          && budget.require(path.length() <= LONGEST_PATH)) {
        for (String file : Globs.expand(path, roots.disk(), budget)) {
          paths.add(file);
          addTarget(file, paths);
        }
      }
      addTarget(path, paths);
    }
    if (touch.text().contains("..") || touch.text().indexOf('\\') >= 0) {
      String joined = roots.names().joined(touch.text(), touch.base());
      // The kernel's limit is on the path as written, so it may take one that is longer when
      // joined.
      budget.require(joined.length() <= LONGEST_PATH || touch.text().length() > LONGEST_PATH);
      addTarget(joined, paths);
      if (Marks.hasGlob(joined)
          && !Marks.hasUnknown(joined)
          && joined.length() <= LONGEST_PATH
          && joined.contains("/../")) {
        Globs.expand(joined, roots.disk(), budget).forEach(file -> addTarget(file, paths));
      }
    }
    return paths;
  }

  private void addTarget(String path, Set<String> paths) {
    int known = 0;
    while (known < path.length() && path.charAt(known) > Marks.CLASS) {
      known++;
    }
    known = known == path.length() ? known : path.lastIndexOf('/', known);
    if (known > 0 && known <= LONGEST_PATH && !path.startsWith("/proc/")) {
      String target =
          Marks.clean(roots.disk().resolve(path.substring(0, known))) + path.substring(known);
      if (!target.equals(path) || path.contains("..")) {
        paths.addAll(roots.names().readings(target, "/"));
      }
    }
  }

  private void judge(String path, Touch touch, PathReport report, List<Finding> found) {
    List<String> segments = Segments.of(path);
    Use use = touch.use();
    boolean inside = touch.site() != Site.CONTAINER && Segments.withinAny(path, workspace);
    if (use != Use.RUN) {
      report.seen.add(new PathReport.Seen(path, use, touch.tree(), inside, touch.notes()));
    }
    if (use == Use.DELETE && !inside && !workspace.isEmpty() && !Marks.isUnknown(path.charAt(0))) {
      report.hazards().add(Hazard.DELETE_OUTSIDE_WORKSPACE);
    }
    if (use == Use.DELETE && (touch.tree() || Marks.hasGlob(path)) && table.isVital(segments)) {
      report.hazards().add(Hazard.SYSTEM_DIRECTORY);
      found.add(PathRefusals.wipe(path));
    }
    if (use.changes() && table.isRawDisk(segments)) {
      found.add(PathRefusals.rawDisk(path));
    }
    List<PathTrie.Hit<String>> hits = hidden.hits(segments, touch.tree());
    boolean isHidden = !hits.isEmpty() && hits.get(0).depth() <= segments.size();
    // This goes first, since any other denial would tell that the path exists.
    if (isHidden) {
      found.add(PathRefusals.hidden(touch, hits.get(0).value()));
    }
    Finding protection = protection(path, segments, touch, inside, report);
    if (protection != null) {
      found.add(protection);
    }
    if (!hits.isEmpty() && !isHidden) {
      found.add(PathRefusals.holdsHidden(touch));
    }
    if (fence == null || use == Use.RUN || touch.site() == Site.CONTAINER) {
      return;
    }
    FileAccess access =
        Marks.isUnknown(path.charAt(0)) ? fence.best() : fence.at(path, segments, touch.tree());
    if (access == null) {
      found.add(PathRefusals.outsideFiles(path));
    } else if (access == FileAccess.RO && use.changes()) {
      found.add(PathRefusals.readOnly(path, touch.tree()));
    }
  }

  private @Nullable Finding protection(
      String path, List<String> segments, Touch touch, boolean inside, PathReport report) {
    List<ProtectedTable.Match> matches = table.match(segments, touch.tree());
    if (touch.use() == Use.WRITE) {
      matches = new ArrayList<>(matches);
      matches.addAll(table.matchWrite(segments, touch.tree()));
    }
    if (matches.isEmpty()) {
      return null;
    }
    // Opening a directory lifts the protection that it is under, not that of a secret further in.
    int opened = opened(segments);
    Finding refusal = null;
    for (ProtectedTable.Match match : matches) {
      Protection row = match.row();
      boolean exempt =
          row == Protection.SYSTEM
              && ((inside && workspaceInSystem) || touch.site() == Site.CONTAINER);
      if (exempt || !row.forbids(touch.use())) {
        continue;
      }
      if (row.hazard != null) {
        report.hazards().add(row.hazard);
      }
      if (row == Protection.OWN || match.depth() > opened) {
        refusal =
            Finding.strictest(
                refusal,
                PathRefusals.isProtected(path, row, touch.use(), match.depth() > segments.size()));
      }
    }
    return refusal;
  }
}
