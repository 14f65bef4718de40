package dev.toolgate.policy.shell;

import java.util.List;

/** A command's structure, reduced to what decides which commands run and what they inherit. */
public sealed interface Node {

  record Simple(List<Word> assignments, List<Word> words, List<Redirect> redirects)
      implements Node {}

  record Sequence(List<Node> items) implements Node {}

  record Pipeline(List<Node> stages) implements Node {}

  /** Commands joined by {@code &&} and {@code ||}. */
  record Chain(Node first, List<Link> rest) implements Node {}

  /** A command that runs only after the one before it succeeded, or only after it failed. */
  record Link(boolean onSuccess, Node command) {}

  /** A body whose changes to the directory and to variables end with it. */
  record Subshell(Node body, boolean background) implements Node {}

  /** Branches of which any may run, or none. */
  record Choice(List<Node> branches) implements Node {}

  record ForEach(String variable, List<Word> values, Node body) implements Node {}

  record While(Node condition, Node body) implements Node {}

  record Definition(String name, Node body) implements Node {}

  record Redirected(Node body, List<Redirect> redirects) implements Node {}

  /** Words that are expanded but run nothing themselves, as in {@code [[ ]]} and {@code case}. */
  record Expansion(List<Word> words) implements Node {}

  static Node of(List<Node> items) {
    return items.size() == 1 ? items.get(0) : new Sequence(items);
  }
}
