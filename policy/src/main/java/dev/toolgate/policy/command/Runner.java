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
      for (String assignment : words) {
        invocation.doubtful |= ShellVariables.assign(assignment, context, substituted);
      }
      invocation.withoutProgram();
      return Flow.NONE;
    }
    String word = words.get(invocation.start);
    String name = Programs.name(word);
    Effects effects = new Effects(invocation, context);
    place(word, name, invocation, effects, substituted);

    Usage usage =
        new Usage(
            Programs.at(word, name, context.dialect().isWindows()),
            words,
            invocation.start,
            invocation.looseAt);
    invocation.usage = usage;
    invocation.understood = usage.is(Trait.READS) || usage.is(Trait.EDITS);
    invocation.doubtful |= !usage.isKnown() || usage.is(Trait.CREDENTIALS);
    environment(name, invocation);
    effects.of(usage);
    traits(invocation, usage, context.scope());

    boolean download =
        usage.is(Trait.DOWNLOADS) || context.stdin().download() || substituted.download();
    List<String> assignments = words.subList(0, invocation.start);
    Nested nested = new Nested(invocation, usage, context, effects.directories, substituted);
    Flow printed = context.scope().with(assignments, () -> nested.follow(name));
    if (name.equals("find") && !context.dialect().isWindows()) {
      printed = new Find(invocation, usage, context, effects).follow();
    }
    Flow own = Builtins.run(name, invocation, usage, context, effects, substituted);
    if (usage.is(Trait.SQL)) {
      DatabaseClients.follow(name, invocation, usage, context, effects);
    }
    Destruction.check(name, invocation, context);
    invocation.wraps = invocation.transparent;
    invocation.transparent &= !invocation.changesFiles();
    invocation.understood =
        (invocation.understood || invocation.wraps)
            && !invocation.doubtful
            && invocation.alteredAt < 0;
    invocation.onlyReads =
        invocation.understood && !usage.is(Trait.EDITS) && !invocation.changesFiles();
    return new Flow(own == null ? printed.text() : own.text(), download || printed.download());
  }

  /**
   * A command that another is given as words, which may start with assignments.
   *
   * @param looseAt see {@link Invocation#looseAt}
   */
  static Flow run(List<String> words, int looseAt, Context context, Flow substituted) {
    if (!context.analysis().reaches(context)) {
      return Flow.UNKNOWN;
    }
    int start = 0;
    while (start < words.size() && ShellVariables.isAssignment(words.get(start))) {
      start++;
    }
    Invocation invocation = context.begin(words, start);
    invocation.looseAt = looseAt;
    // Given no program, as in `env A=1`, a wrapper may print the environment.
    invocation.doubtful |= start == words.size();
    return run(invocation, context, substituted);
  }

  /** Weighs the assignments that stand before the program. */
  private static void environment(String name, Invocation invocation) {
    for (int i = 0; i < invocation.start; i++) {
      String[] assignment = invocation.words.get(i).split("\\+?=", 2);
      String value = assignment[assignment.length - 1];
      // `IFS=: read a b` only says how to split a line.
      if (name.equals("read") && assignment[0].equals("IFS")) {
        continue;
      }
      if (Environment.alters(assignment[0], value)) {
        invocation.alters(i);
      }
      invocation.doubtful |= !Environment.isSettable(assignment[0], value);
    }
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
