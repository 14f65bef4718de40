package dev.toolgate.policy.command;

import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.shell.Word;
import java.util.List;
import java.util.stream.Stream;

/** Questions about a parsed command's structure alone. */
final class Shapes {
  private Shapes() {}

  /** Whether a function's body calls the function in a pipeline or in the background. */
  static boolean forksItself(Node node, String name, boolean forked) {
    if (node instanceof Node.Simple simple) {
      return forked && !simple.words().isEmpty() && name.equals(simple.words().get(0).bare());
    }
    // A recursion that has a condition may well end.
    if (node instanceof Node.Choice
        || node instanceof Node.ForEach
        || node instanceof Node.Definition) {
      return false;
    }
    boolean forks =
        forked
            || node instanceof Node.Pipeline
            || (node instanceof Node.Subshell subshell && subshell.background());
    return children(node).stream().anyMatch(child -> forksItself(child, name, forks));
  }

  /** About what walking the node costs, whether or not it runs anything. */
  static long size(Node node) {
    List<Word> words =
        node instanceof Node.Simple simple
            ? simple.words()
            : node instanceof Node.Expansion expansion
                ? expansion.words()
                : node instanceof Node.ForEach loop ? loop.values() : List.of();
    return 1 + words.size() + children(node).stream().mapToLong(Shapes::size).sum();
  }

  private static List<Node> children(Node node) {
    if (node instanceof Node.Sequence sequence) {
      return sequence.items();
    }
    if (node instanceof Node.Pipeline pipeline) {
      return pipeline.stages();
    }
    if (node instanceof Node.Choice choice) {
      return choice.branches();
    }
    if (node instanceof Node.Chain chain) {
      return Stream.concat(Stream.of(chain.first()), chain.rest().stream().map(Node.Link::command))
          .toList();
    }
    if (node instanceof Node.While loop) {
      return List.of(loop.condition(), loop.body());
    }
    Node body =
        node instanceof Node.Subshell subshell
            ? subshell.body()
            : node instanceof Node.Redirected redirected
                ? redirected.body()
                : node instanceof Node.ForEach loop
                    ? loop.body()
                    : node instanceof Node.Definition function ? function.body() : null;
    return body == null ? List.of() : List.of(body);
  }
}
