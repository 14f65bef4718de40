package dev.toolgate.policy.command;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.program.Usage;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What {@code find} reads, deletes and runs. Its expression is no list of options. */
final class Find {
  private static final Set<String> RUNS = Set.of("-exec", "-execdir", "-ok", "-okdir");
  private static final Set<String> WRITES = Set.of("-fprint", "-fprint0", "-fprintf", "-fls");
  private static final Set<String> REPORTS = Set.of("-printf", "-ls");
  private static final Set<String> NAMES = Set.of("-name", "-iname");

  /** Tests after which what is found is no longer everything. */
  private static final Pattern NARROWS =
      Pattern.compile(
          "-(i?(name|path|regex|wholename)|[acm](time|min)|newer\\w*|size|user|group|empty|perm|inum)");

  private final Invocation invocation;
  private final Context context;
  private final Effects effects;
  private final Usage usage;
  private final List<String> words;
  private final List<String> roots = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private boolean narrowed;

  Find(Invocation invocation, Usage usage, Context context, Effects effects) {
    this.usage = usage;
    this.invocation = invocation;
    this.context = context;
    this.effects = effects;
    words = invocation.words;
  }

  /** Gives what it prints: paths that stand for what is found, unless it prints something else. */
  Flow follow() {
    invocation.doubtful |=
        invocation.looseAt < words.size() || words.stream().anyMatch(Find::mayExpandToPrimary);
    int at = invocation.start + 1;
    while (at < words.size() && words.get(at).matches("-[HLPEXdsx]|-O\\d|--")) {
      at++;
    }
    for (; at < words.size() && !words.get(at).matches("(?s)-.*|[(!]"); at++) {
      roots.add(words.get(at));
      invocation.doubtful |= words.get(at).startsWith(Marks.UNKNOWN);
      invocation.mark(at, WordRole.READ);
    }
    if (roots.isEmpty()) {
      roots.add(".");
    }
    roots.forEach(root -> effects.touch(root, Use.READ, false));
    for (; at < words.size(); at++) {
      at = primary(at);
    }
    boolean lists = words.stream().noneMatch(word -> RUNS.contains(word) || REPORTS.contains(word));
    return lists ? Flow.of(String.join("\n", found())) : Flow.UNKNOWN;
  }

  /** No primary has a dot or a slash in it. */
  private static boolean mayExpandToPrimary(String word) {
    return Marks.hasGlob(word)
        && (word.startsWith("-") || Marks.hasGlob(word.substring(0, 1)))
        && !word.matches("(?s)[^./" + Marks.CLASS + "]*+[./].*");
  }

  /** Gives the index of the last word that it takes. */
  private int primary(int at) {
    String word = words.get(at);
    String next = at + 1 < words.size() ? words.get(at + 1) : "";
    if (RUNS.contains(word)) {
      return run(at + 1);
    }
    invocation.doubtful |= !usage.knows(word);
    if (word.equals("-delete")) {
      found().forEach(path -> effects.touch(path, Use.DELETE, !narrowed));
      if (invocation.hazards.add(Hazard.RECURSIVE_DELETE)) {
        invocation.finding =
            Finding.strictest(invocation.finding, Trait.DELETES_TREE.finding(words));
      }
    } else if (WRITES.contains(word)) {
      effects.touch(next, Use.WRITE, false);
    } else if (NARROWS.matcher(word).matches()) {
      boolean excluded =
          words.get(at - 1).matches("!|-not")
              || (at + 2 < words.size() && words.get(at + 2).equals("-prune"));
      narrowed |= !excluded && !Marks.unglob(next).equals("*");
      if (!excluded && NAMES.contains(word)) {
        names.add(Marks.glob(next));
      }
      return word.equals("-empty") ? at : at + 1;
    }
    return usage.takesValue(word) ? at + 1 : at;
  }

  private int run(int from) {
    int end = from;
    while (end < words.size()
        && !words.get(end).equals(";")
        && !(words.get(end).equals("+") && words.get(end - 1).equals("{}"))) {
      invocation.mark(end++, WordRole.COMMAND);
    }
    List<String> command = words.subList(from, end);
    context.analysis().estimated = true;
    int embeddedAt =
        (int) command.stream().takeWhile(word -> word.equals("{}") || !word.contains("{}")).count();
    Context inner =
        context.under(invocation, context.scope().child(effects.directories), context.dialect());
    for (String path : command.isEmpty() ? List.<String>of() : found()) {
      // Inside a word the name is whatever is found, at any depth, and not a pattern to match
      // again.
      int slash = path.lastIndexOf('/') + 1;
      String found =
          Marks.matched(path.substring(0, slash) + Marks.AMBIENT + "/" + path.substring(slash))
              .replace(Marks.COMPUTED, Marks.AMBIENT);

      Runner.run(
          command.stream().map(word -> word.equals("{}") ? path : embed(word, found)).toList(),
          embeddedAt,
          inner,
          Flow.NONE);
      if (!context.analysis().afford(command)) {
        break;
      }
    }
    return end;
  }

  private String embed(String word, String found) {
    String[] around = word.split("\\{}", -1);
    boolean paid = context.analysis().spares((around.length - 1L) * found.length());
    return String.join(paid ? found : String.valueOf(Marks.AMBIENT), around);
  }

  /** Paths that stand for what is found. */
  private List<String> found() {
    List<String> ends =
        !narrowed
            ? List.of(String.valueOf(Marks.ANY))
            : names.isEmpty() ? List.of(String.valueOf(Marks.AMBIENT)) : names;
    return roots.stream().allMatch(root -> context.analysis().afford(ends))
            && ends.stream().allMatch(end -> context.analysis().afford(roots))
        ? roots.stream().flatMap(root -> ends.stream().map(end -> root + "/" + end)).toList()
        : List.of(Marks.UNKNOWN);
  }
}
