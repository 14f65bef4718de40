package dev.toolgate.policy.command;

import dev.toolgate.policy.shell.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where in a command the analysis is.
 *
 * @param depth how deeply this is nested in other commands' text
 * @param parent the command that runs what is here
 */
record Context(
    Analysis analysis,
    Scope scope,
    Dialect dialect,
    int depth,
    Flow stdin,
    @Nullable Invocation parent) {
  Context fed(Flow input) {
    return new Context(analysis, scope, dialect, depth, input, parent);
  }

  /** The input, for a command that works through it. Many commands may be given the same. */
  Flow consumed() {
    String text = stdin.text();
    return text == null || analysis.affordText(text) ? stdin : new Flow(null, stdin.download());
  }

  Context deeper() {
    return new Context(analysis, scope, dialect, depth + 1, stdin, parent);
  }

  /** Inside what a command runs. */
  Context under(Invocation runner, Scope inner, Dialect language) {
    return new Context(analysis, inner, language, depth + 1, stdin, runner);
  }

  Invocation begin(List<String> words, int start) {
    Invocation invocation = new Invocation(words, start, parent);
    invocation.diverted = scope.diverted;
    invocation.doubtful = parent != null && parent.doubtful;
    analysis.add(invocation);
    return invocation;
  }

  /** Stands for something that the shell does outside any command, and that no preset allows. */
  Invocation doubt(String text) {
    return begin(List.of(text), 1);
  }
}
