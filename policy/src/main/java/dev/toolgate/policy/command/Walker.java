package dev.toolgate.policy.command;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.text.Marks;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Follows a command's structure, as far as it decides which commands run, where, and fed by what.
 */
final class Walker {
  private static final Predicate<String> NUMBER = Pattern.compile("\\d+").asMatchPredicate();

  private Walker() {}

  /** Gives what the node prints. */
  static Flow walk(Node node, Context context) {
    context.analysis().step(8);
    context.scope().onSuccess = context.scope().directories;
    if (node instanceof Node.Simple simple) {
      return SimpleCommands.run(simple, context);
    }
    if (node instanceof Node.Sequence sequence) {
      Flow out = Flow.NONE;
      for (Node item : sequence.items()) {
        out = out.then(walk(item, context));
      }
      return out;
    }
    if (node instanceof Node.Pipeline pipeline) {
      Flow flow = context.stdin();
      for (Node stage : pipeline.stages()) {
        flow = apart(stage, context.fed(flow));
      }
      return flow;
    }
    if (node instanceof Node.Subshell subshell) {
      return apart(subshell.body(), context);
    }
    if (node instanceof Node.Redirected redirected) {
      return walk(redirected.body(), SimpleCommands.redirected(redirected.redirects(), context));
    }
    if (node instanceof Node.Expansion expansion) {
      return new Expander(context, 0).printed(expansion.words());
    }
    return node instanceof Node.Chain chain ? chain(chain, context) : uncertain(node, context);
  }

  /** In a subshell, whose directory and variables end with it. */
  static Flow apart(Node node, Context context) {
    Scope scope = context.scope();
    List<String> directories = scope.directories;
    int mark = scope.mark();
    Flow out = walk(node, context);
    if (!context.dialect().isWindows()) {
      scope.undo(mark);
      scope.moveTo(directories);
    }
    return out;
  }

  private static Flow chain(Node.Chain chain, Context context) {
    Scope scope = context.scope();
    Flow out = walk(chain.first(), context);
    List<String> anywhere = scope.directories;
    int mark = scope.mark();
    for (Node.Link link : chain.rest()) {
      List<String> succeeded = scope.onSuccess;
      scope.moveTo(link.onSuccess() ? succeeded : anywhere);
      out = out.then(walk(link.command(), context));
      anywhere = Scope.either(scope.directories, anywhere);
      if (!link.onSuccess()) {
        boolean exits =
            exits(link.command()) && !scope.functions.containsKey("exit") && !scope.diverted;
        anywhere = exits ? succeeded : anywhere;
        scope.onSuccess = exits ? succeeded : Scope.either(succeeded, scope.onSuccess);
        scope.doubt(mark);
        mark = scope.mark();
      }
    }
    scope.doubt(mark);
    scope.moveTo(anywhere);
    return new Flow(null, out.download());
  }

  /** As in {@code cd a || exit 1} and <code>cd a || { echo failed; exit 1; }</code>. */
  private static boolean exits(Node node) {
    return node instanceof Node.Sequence sequence
        ? sequence.items().stream()
            .dropWhile(item -> calls(item, "echo"))
            .limit(1)
            .anyMatch(Walker::exits)
        : calls(node, "exit") && ((Node.Simple) node).redirects().isEmpty();
  }

  /** Branches, loops and functions, which may run any number of times. */
  private static Flow uncertain(Node node, Context context) {
    Flow out = Flow.UNKNOWN;
    if (node instanceof Node.Choice choice) {
      for (Node branch : choice.branches()) {
        out = out.then(perhaps(branch, context));
      }
    } else if (node instanceof Node.While loop) {
      out = out.then(walk(loop.condition(), context)).then(repeatedly(loop.body(), context));
      laterLines(loop, context);
    } else if (node instanceof Node.ForEach loop) {
      out =
          Expander.eachChoice(context, expander -> each(loop, expander, context)).stream()
              .reduce(out, Flow::then);
    } else if (node instanceof Node.Definition function) {
      define(function, context);
    }
    return out;
  }

  private static Flow perhaps(Node node, Context context) {
    Scope scope = context.scope();
    List<String> before = scope.directories;
    int mark = scope.mark();
    Flow out = walk(node, context);
    scope.doubt(mark);
    scope.moveTo(Scope.either(scope.directories, before));
    return out;
  }

  /** A body that changes the shell's state is followed again, as its second round would run. */
  private static Flow repeatedly(Node body, Context context) {
    Scope scope = context.scope();
    int mark = scope.mark();
    Flow out = perhaps(body, context);
    if (scope.mark() == mark) {
      return out;
    }
    context.analysis().estimated = true;
    return out.then(context.analysis().repeat(() -> perhaps(body, context)));
  }

  /** A {@code while read} loop is followed once more for each further line of a known input. */
  private static void laterLines(Node.While loop, Context context) {
    Node first = loop.condition() instanceof Node.Chain chain ? chain.first() : loop.condition();
    if (!calls(first, "read")) {
      return;
    }
    Analysis analysis = context.analysis();
    List<String> lines = Input.lines(context);
    for (int i = 1; i < lines.size() && analysis.spares(0); i++) {
      Context fed = context.fed(Flow.of(lines.get(i)));
      analysis.repeat(() -> walk(first, fed).then(perhaps(loop.body(), context)));
    }
  }

  private static boolean calls(Node node, String program) {
    return node instanceof Node.Simple simple
        && !simple.words().isEmpty()
        && program.equals(simple.words().get(0).bare());
  }

  private static Flow each(Node.ForEach loop, Expander expander, Context context) {
    Analysis analysis = context.analysis();
    List<String> values = expander.fields(loop.values());
    expander.standAlone();
    boolean counts = values.size() > 2 && values.stream().allMatch(NUMBER);
    Set<Touch> firstTouches = Set.of();
    Flow out = Flow.UNKNOWN;
    boolean last = false;
    for (int i = 0; i < Math.max(1, values.size()) && !last; i++) {
      // A long count that reaches no path ends with one round for any number, as that of seq has.
      last = counts && i > 1 && !analysis.spares(0);
      String value =
          last ? String.valueOf(Marks.AMBIENT) : values.isEmpty() ? Marks.UNKNOWN : values.get(i);
      String assignment = loop.variable() + "=" + value;
      if (ShellVariables.assign(assignment, context, expander.substituted)) {
        context.doubt(assignment);
      }
      Supplier<Flow> round =
          () ->
              Marks.hasAny(value)
                  ? repeatedly(loop.body(), context)
                  : perhaps(loop.body(), context);
      int before = analysis.invocations().size();
      out = out.then(i == 0 ? round.get() : analysis.repeat(round));
      if (counts && i == 0) {
        firstTouches = analysis.touchesSince(before);
      } else if (counts && i == 1) {
        counts = firstTouches.equals(analysis.touchesSince(before));
      }
    }
    return out;
  }

  /** The body is judged whether or not it is called, and again with each call's arguments. */
  private static void define(Node.Definition function, Context context) {
    if (ForkBombs.forksItself(function.body(), function.name(), false)) {
      context.begin(List.of(function.name()), 0).finding =
          Finding.deny(
              Finding.Kind.ALWAYS_DENIED,
              "always.fork-bomb",
              Marks.quote(function.name())
                  + " starts copies of itself without end, which no policy allows.");
    }
    // A function may take the name of a program whose output or effect is counted on.
    context.analysis().estimated = true;
    apart(function.body(), context);
    context.scope().functions.put(function.name(), function.body());
  }
}
