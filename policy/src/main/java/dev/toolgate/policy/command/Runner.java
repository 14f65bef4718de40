package dev.toolgate.policy.command;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.program.Programs;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.program.Usage;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.List;

/** Works out what one expanded command would do, and follows what it would run. */
final class Runner {
  private Runner() {}

  /**
   * Gives what the command prints.
   *
   * @param substituted what the substitutions in its words printed
   */
  static Flow run(Invocation invocation, Context context, Flow substituted) {
    List<String> words = invocation.words;
    if (invocation.start == words.size()) {
      words.forEach(assignment -> Builtins.assign(assignment, context.scope(), substituted));
      invocation.transparent = !invocation.changesFiles();
      invocation.onlyReads = invocation.transparent;
      return Flow.NONE;
    }
    String word = words.get(invocation.start);
    String name = Programs.name(word);
    for (int i = 0; i < invocation.start; i++) {
      String[] assignment = words.get(i).split("\\+?=", 2);
      // `IFS=: read a b` only says how to split a line.
      if (Environment.alters(assignment[0], assignment[assignment.length - 1])
          && !(name.equals("read") && assignment[0].equals("IFS"))) {
        invocation.alters(i);
      }
    }
    Effects effects = new Effects(invocation, context);
    place(word, name, invocation, effects, substituted);

    Usage usage =
        new Usage(Programs.at(word, name, context.dialect().isWindows()), words, invocation.start);
    invocation.usage = usage;
    invocation.onlyReads =
        usage.is(Trait.READS) && !(usage.is(Trait.VERSATILE) && hasComputedOperand(usage));
    effects.of(usage);
    traits(invocation, usage, context.scope());

    boolean download =
        usage.is(Trait.DOWNLOADS) || context.stdin().download() || substituted.download();
    Flow printed =
        new Nested(invocation, usage, context, effects.directories, substituted).follow(name);
    if (name.equals("find") && !context.dialect().isWindows()) {
      printed = new Find(invocation, context, effects).follow();
    }
    Flow own = Builtins.run(name, invocation, usage, context, effects, substituted);
    Destruction.check(name, invocation, context);
    invocation.wraps = invocation.transparent;
    invocation.transparent &= !invocation.changesFiles();
    invocation.onlyReads =
        (invocation.onlyReads || invocation.transparent)
            && !invocation.changesFiles()
            && invocation.alteredAt < 0;
    return new Flow(own == null ? printed.text() : own.text(), download || printed.download());
  }

  /** A command that another is given as words, which may start with assignments. */
  static Flow run(List<String> words, Context context, Flow substituted) {
    if (!context.analysis().reaches(context)) {
      return Flow.UNKNOWN;
    }
    int start = 0;
    while (start < words.size() && Builtins.isAssignment(words.get(start))) {
      start++;
    }
    return run(context.begin(words, start), context, substituted);
  }

  private static boolean hasComputedOperand(Usage usage) {
    return usage.slots().stream()
        .anyMatch(slot -> slot.option() == null && slot.value().startsWith(Marks.UNKNOWN));
  }

  private static void place(
      String word, String name, Invocation invocation, Effects effects, Flow substituted) {
    if (Marks.hasAny(name)) {
      invocation.obscure(
          "the program "
              + Marks.quote(invocation.shown(invocation.start))
              + " is known only when the command runs");
      if (substituted.download()) {
        invocation.hazards.add(Hazard.DOWNLOAD_TO_INTERPRETER);
      }
    }
    if (!Words.baseName(word).equals(word)) {
      effects.touch(word, Use.RUN, false);
    }
    if (!Environment.isUsualPlace(word)) {
      invocation.alters(invocation.start);
    }
  }

  private static void traits(Invocation invocation, Usage usage, Scope scope) {
    for (Trait trait : usage.traits()) {
      if (trait.hazard != null) {
        invocation.hazards.add(trait.hazard);
      }
      invocation.finding = Finding.strictest(invocation.finding, trait.finding(invocation.words));
    }
    if (usage.is(Trait.DELETES_TREE)) {
      invocation.hazards.add(Hazard.RECURSIVE_DELETE);
    }
    scope.diverted |= usage.is(Trait.ALTERS);
  }
}
