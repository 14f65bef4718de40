package dev.toolgate.policy.command;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.program.Sense;
import dev.toolgate.policy.program.Slot;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.program.Usage;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;

/** Follows the commands and shell text that a wrapper, a shell or a launcher is given. */
final class Nested {
  private final Invocation invocation;
  private final Usage usage;
  private final Context context;
  private final List<String> directories;
  private final Flow substituted;
  private Flow printed = Flow.NONE;
  private boolean ranAny;

  Nested(
      Invocation invocation,
      Usage usage,
      Context context,
      List<String> directories,
      Flow substituted) {
    this.invocation = invocation;
    this.usage = usage;
    this.context = context;
    this.directories = directories;
    this.substituted = substituted;
  }

  /** Gives what is printed by all that it runs; unknown if that is nothing. */
  Flow follow(String name) {
    int before = context.analysis().invocations().size();
    boolean hasSource = false;
    for (Slot slot : usage.slots()) {
      boolean another = ranAny && slot.sense().role == WordRole.COMMAND;
      if (another && !context.analysis().afford(invocation.words)) {
        break;
      }
      switch (slot.sense()) {
        case SCRIPT -> script(slot.value(), inner(name, slot.index()));
        case HELPER -> script(slot.value(), inner(name, -1));
        case ENCODED -> encoded(slot.value(), inner(name, -1));
        case CODE -> code(slot.value());
        case SOURCE -> hasSource |= source(slot.value(), name);
        default -> {}
      }
    }
    if (usage.restAt() >= 0) {
      rest(name, invocation.words.subList(usage.restAt(), invocation.words.size()));
    }
    if (!ranAny && !hasSource) {
      fed(usage.is(Trait.SHELL) ? context.consumed() : context.stdin(), name);
    }
    // What it runs inherits any doubt, so with nothing to run it must answer for that itself.
    boolean answered = !invocation.doubtful || context.analysis().invocations().size() > before;
    invocation.transparent =
        ranAny && answered && usage.is(Trait.WRAPS) && invocation.alteredAt < 0;
    return invocation.transparent ? printed : new Flow(null, printed.download());
  }

  private void rest(String name, List<String> words) {
    IntStream.range(usage.restAt(), invocation.words.size())
        .forEach(index -> invocation.mark(index, WordRole.COMMAND));
    int looseAt = Math.max(0, invocation.looseAt - usage.restAt());
    if (usage.rest() == Sense.LINES) {
      if (words.equals(List.of("-"))) {
        return;
      }
      // cmd.exe sees its line with the quotes that the outer shell has taken off.
      boolean requote = name.equals("cmd") && words.size() > 1;
      script(
          String.join(
              " ",
              words.stream()
                  .map(word -> requote && Words.hasSpace(word) ? '"' + word + '"' : word)
                  .toList()),
          inner(name, -1));
    } else if (name.equals("xargs") || name.equals("parallel")) {
      // Its input is cut at spaces, even inside a file's name, so any option may be among it.
      int placed = Math.min(looseAt, placeholderAt(words));
      context.analysis().estimated = true;
      String text = context.consumed().text();
      List<String> input =
          text == null || text.isBlank()
              ? List.of(String.valueOf(Marks.AMBIENT))
              : List.of(text.strip().split("\\s+"));
      Context inner = inner(name, -1).fed(Flow.NONE);
      command(withInput(words, input), placed, inner);
      // It may also run the command once for each line, or for each word.
      List<String> singles =
          input.size() < 2
              ? List.of()
              : placeholderAt(words) < words.size()
                  ? Input.lines(context)
                  : takesOneWord() ? input : List.of();
      long cost = words.stream().mapToLong(word -> word.length() + 8).sum();
      for (int i = 0; i < singles.size() && context.analysis().spares(cost); i++) {
        List<String> single =
            List.of(singles.get(i).strip().replace(Marks.COMPUTED, Marks.AMBIENT));
        context
            .analysis()
            .repeat(() -> Runner.run(withInput(words, single), placed, inner, substituted));
      }
    } else if (!words.get(0).startsWith("-")) {
      command(words, looseAt, inner(name, -1));
    }
  }

  private String placeholder() {
    return usage.slots().stream()
        .filter(
            slot ->
                slot.option() != null && List.of("-I", "-i", "--replace").contains(slot.option()))
        .map(Slot::value)
        .findFirst()
        .orElse("{}");
  }

  private boolean takesOneWord() {
    return Lists.any(
        usage.slots(),
        slot ->
            slot.value().equals("1")
                && slot.option() != null
                && List.of("-n", "-L", "--max-args").contains(slot.option()));
  }

  private int placeholderAt(List<String> words) {
    String placeholder = placeholder();
    return (int) words.stream().takeWhile(word -> !word.contains(placeholder)).count();
  }

  /** The command with what xargs reads: at its placeholder, or else at its end. */
  private List<String> withInput(List<String> words, List<String> input) {
    String placeholder = placeholder();
    List<String> filled = new ArrayList<>();
    for (String word : words) {
      if (word.equals(placeholder) && context.analysis().afford(input)) {
        filled.addAll(input);
      } else {
        filled.add(
            placeholder.isEmpty()
                    || !context.analysis().afford(word.length() / 4L * input.get(0).length())
                ? word
                : word.replace(placeholder, input.get(0)));
      }
    }
    if (filled.equals(words)) {
      filled.addAll(input);
    }
    return filled;
  }

  private void command(List<String> words, int looseAt, Context inner) {
    ranAny = true;
    printed = printed.then(Runner.run(words, looseAt, inner, substituted));
  }

  private void script(String text, Context inner) {
    ranAny = true;
    // A file's name that xargs, find or a glob puts into shell text is read as commands.
    invocation.doubtful |=
        Marks.hasGlob(text)
            || (Marks.hasUnknown(text) && invocation.looseAt < invocation.words.size());
    if (text.indexOf(Marks.COMPUTED) >= 0) {
      unseen(substituted, "text that is computed");
    }
    printed = printed.then(context.analysis().run(text, inner));
  }

  private void code(String text) {
    if (substituted.download() && text.indexOf(Marks.COMPUTED) >= 0) {
      unseen(substituted, "code");
    }
  }

  private void encoded(String text, Context inner) {
    try {
      script(Marks.clean(new String(Base64.getDecoder().decode(text.strip()), UTF_16LE)), inner);
    } catch (IllegalArgumentException e) {
      unseen(substituted, "an encoded command that is not Base64");
    }
  }

  /** True unless the word stands for the standard input. */
  private boolean source(String file, String name) {
    if (file.equals(Expander.PIPE)) {
      fed(substituted, name);
    }
    return !file.equals("-") && !file.equals("/dev/stdin");
  }

  private void fed(Flow input, String name) {
    String text = input.text();
    if (usage.is(Trait.SHELL) && text != null && !text.isEmpty() && !input.download()) {
      context.analysis().estimated = true;
      script(text, inner(name, -1).fed(Flow.NONE));
    } else if ((usage.is(Trait.SHELL) && (text == null || input.download()))
        || (usage.is(Trait.INTERPRETS) && input.download())) {
      unseen(input, "its input");
    } else if (usage.is(Trait.INTERPRETS) && substituted.download()) {
      invocation.hazards.add(Hazard.DOWNLOAD_TO_INTERPRETER);
    }
  }

  private void unseen(Flow source, String what) {
    invocation.obscure(
        Marks.quote(invocation.words.get(invocation.start))
            + " runs "
            + (source.download() ? "a download" : what)
            + ", which cannot be seen");
    if (source.download()) {
      invocation.hazards.add(Hazard.DOWNLOAD_TO_INTERPRETER);
    }
  }

  /**
   * Where what it runs will run. The words after a script's are its parameters, from {@code $0}.
   */
  private Context inner(String name, int scriptAt) {
    Scope scope;
    if (usage.is(Trait.REMOTE) || usage.is(Trait.CONTAINER)) {
      scope =
          new Scope(usage.is(Trait.REMOTE) ? Site.REMOTE : Site.CONTAINER, List.of(Marks.UNKNOWN));
    } else if (Builtins.SAME_SHELL.contains(name)) {
      scope = context.scope();
    } else {
      scope = context.scope().child(directories);
      Context child = context.under(invocation, scope, context.dialect());
      invocation
          .words
          .subList(0, invocation.start)
          .forEach(assignment -> ShellVariables.assign(assignment, child, substituted));
    }
    if (scriptAt >= 0 && usage.is(Trait.SHELL) && scriptAt + 1 < invocation.words.size()) {
      ShellVariables.parameters(
          invocation.words.subList(scriptAt + 1, invocation.words.size()), scope);
    }
    return context.under(invocation, scope, dialect(name));
  }

  private Dialect dialect(String name) {
    if (usage.is(Trait.SHELL)) {
      return name.equals("cmd")
          ? Dialect.CMD
          : usage.is(Trait.POWERSHELL) ? Dialect.POWERSHELL : Dialect.BASH;
    }
    return context.dialect();
  }
}
