package dev.toolgate.policy.command;

import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathReport;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.program.Sense;
import dev.toolgate.policy.program.Slot;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Picks the commands that do nothing but change known paths which {@code acceptEdits} covers. */
final class Edits {
  /** Past this many, a command is not worth working out, and is left to the mode. */
  private static final int MOST_ARRIVALS = 256;

  private static final Pattern PATTERN = Pattern.compile("^:|[*?\\[]");

  private final Analysis analysis;

  /** Each glob is looked up on the disk. */
  private int globsLeft = 16;

  /** Where earlier commands may have put a link, which the disk does not show yet. */
  private final List<String> arrivals = new ArrayList<>();

  /** Whether Git may have put one anywhere. */
  private boolean treeChanged;

  Edits(Analysis analysis) {
    this.analysis = analysis;
  }

  Set<Invocation> routine() {
    Set<Invocation> routine = new HashSet<>();
    for (Invocation command : analysis.invocations()) {
      if (command.changesFiles() && command.understood) {
        List<Touch> inside = new ArrayList<>();
        if (!placeCopies(command, inside)) {
          break;
        }
        if (isRoutine(command, inside)) {
          routine.add(command);
        }
      }
      if (command.is(Trait.RELINKS)) {
        noteArrivals(command);
      }
    }
    return routine;
  }

  private boolean isRoutine(Invocation command, List<Touch> inside) {
    return command.finding == null
        && !command.is(Trait.PRIVILEGED)
        && slots(command).stream().noneMatch(Edits::isUnseenChange)
        && command.touches.stream().allMatch(touch -> !touch.use().changes() || isRoutine(touch))
        && inside.stream()
            .allMatch(
                touch ->
                    isRoutine(touch) && analysis.firewall.judge(touch, new PathReport()).isEmpty());
  }

  private boolean isRoutine(Touch touch) {
    String text = touch.text();
    String name = Words.baseName(text);
    String path = place(touch);
    // A glob may match `..`, and `~-` is the directory that the shell was in before.
    boolean plain =
        !Marks.hasGlob(touch.base() + text.substring(0, text.length() - name.length()))
            && (!Marks.hasGlob(name) || (!name.startsWith(".") && globsLeft-- > 0))
            && !path.contains("/~");
    // Git matches a pattern itself, even a quoted one, and keeps its history in .git.
    boolean mayLoseMore =
        (touch.use() == Use.DELETE && PATTERN.matcher(Marks.unglob(text)).find())
            || (path + "/").contains("/.git/");
    return plain
        && !mayLoseMore
        && (!treeChanged || text.equals("."))
        && arrivals.stream()
            .noneMatch(link -> path.startsWith(link + "/") || Wildcard.matches(path, link))
        && analysis.firewall.isRoutineEdit(touch);
  }

  /**
   * A stream or a hyphen counts as no file, yet {@code rm} and {@code mv} would take it for one.
   */
  private static boolean isUnseenChange(Slot slot) {
    return (slot.sense().role == WordRole.WRITE || slot.sense() == Sense.DELETE)
        && (slot.value().equals("-") || PathFirewall.isStream(slot.value()));
  }

  /**
   * Adds where each source goes if the destination is a directory. False if that is not known, or
   * is too much.
   */
  private boolean placeCopies(Invocation command, List<Touch> inside) {
    for (Touch target : destinations(command)) {
      for (Slot source : slots(command)) {
        if (source.index() >= 0 && source.option() == null && source.sense() != Sense.INTO) {
          List<String> names = Words.split(source.value(), '/');
          String name = names.isEmpty() ? "." : names.get(names.size() - 1);
          if (Marks.hasAny(name) || name.equals(".") || inside.size() >= MOST_ARRIVALS) {
            return false;
          }
          inside.add(
              new Touch(
                  target.text() + "/" + name, target.base(), Use.WRITE, false, target.site()));
        }
      }
    }
    return true;
  }

  private void noteArrivals(Invocation command) {
    List<Touch> places = new ArrayList<>();
    List<Touch> targets = destinations(command);
    treeChanged |=
        targets.isEmpty() || !placeCopies(command, places) || arrivals.size() > MOST_ARRIVALS;
    if (!treeChanged) {
      targets.stream().filter(target -> !target.text().matches(".*/|\\.\\.?")).forEach(places::add);
      places.forEach(touch -> arrivals.add(place(touch)));
    }
  }

  private static List<Touch> destinations(Invocation command) {
    Set<String> targets = new HashSet<>();
    slots(command).stream()
        .filter(slot -> slot.sense() == Sense.INTO)
        .forEach(slot -> targets.add(slot.value()));
    return command.touches.stream().filter(touch -> targets.contains(touch.text())).toList();
  }

  private static List<Slot> slots(Invocation command) {
    return command.usage == null ? List.of() : command.usage.slots();
  }

  private String place(Touch touch) {
    return Words.lower(analysis.names.absolute(touch.text(), touch.base()));
  }
}
