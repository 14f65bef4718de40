package dev.toolgate.policy.rule;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.command.Invocation;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.text.Marks;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How a call's commands could come to print a secret.
 *
 * @param searches whether one reads whole directories or a history, or cannot be worked out
 * @param runsCode whether one runs code, which can open any file
 * @param readsFiles whether one reads a file that it names
 * @param programs those that the shell itself runs, and no other command
 */
public record Exposure(
    boolean searches, boolean runsCode, boolean readsFiles, Set<String> programs) {
  static Exposure of(List<Invocation> commands, boolean analysed) {
    return new Exposure(
        !analysed || commands.stream().anyMatch(Exposure::searches),
        commands.stream().anyMatch(Invocation::doesMoreThanIsSeen),
        commands.stream().anyMatch(Exposure::readsFile),
        commands.stream()
            .filter(command -> command.parent == null && command.start < command.words.size())
            .map(command -> command.words.get(command.start))
            .collect(Collectors.toSet()));
  }

  /** Whether one command could put a secret that another has come across past the masks. */
  static boolean encodesUnseen(List<Invocation> commands) {
    return Lists.any(commands, command -> command.is(Trait.ENCODES))
        && commands.stream().anyMatch(Exposure::searches);
  }

  /** Listing a directory, or changing to it, counts as reading it but prints no file. */
  private static boolean readsFile(Invocation command) {
    return !command.is(Trait.HERE)
        && command.touches.stream().anyMatch(touch -> touch.use() == Use.READ)
        && command.words.indexOf("cd") != command.start;
  }

  private static boolean searches(Invocation command) {
    return command.is(Trait.SEARCHES)
        || command.exposes
        || (command.parent != null && command.takesUnknownWords())
        || command.touches.stream()
            .filter(touch -> touch.use() == Use.READ)
            .anyMatch(
                touch ->
                    (touch.tree() && !command.is(Trait.EDITS)) || Marks.hasUnknown(touch.text()));
  }
}
