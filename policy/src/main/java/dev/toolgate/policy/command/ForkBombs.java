package dev.toolgate.policy.command;

import dev.toolgate.policy.shell.Node;
import java.util.List;
import java.util.stream.Stream;

/** Recognises a function that starts copies of itself without end. */
final class ForkBombs {
  private ForkBombs() {}

  /** Whether a function's body calls the function in a pipeline or in the background. */
  static boolean forksItself(Node node, String name, boolean forked) {
    if (node instanceof Node.Simple simple) {
      return forked && !simple.words().isEmpty() && name.equals(simple.words().get(0).bare());
    }
    boolean forks =
        forked
            || node instanceof Node.Pipeline
            || (node instanceof Node.Subshell subshell && subshell.background());
    return children(node).stream().anyMatch(child -> forksItself(child, name, forks));
  }

  /** Not branches or a loop over values: a recursion that has a condition may well end. */
  private static List<Node> children(Node node) {
    if (node instanceof Node.Sequence sequence) {
      return sequence.items();
    }
    if (node instanceof Node.Pipeline pipeline) {
      return pipeline.stages();
    }
    if (node instanceof Node.Chain chain) {
      return Stream.concat(Stream.of(chain.first()), chain.rest().stream().map(Node.Link::command))
          .toList();
    }
    if (node instanceof Node.While loop) {
      return List.of(loop.condition(), loop.body());
    }
    if (node instanceof Node.Subshell subshell) {
      return List.of(subshell.body());
    }
    return node instanceof Node.Redirected redirected ? List.of(redirected.body()) : List.of();
  }
}
