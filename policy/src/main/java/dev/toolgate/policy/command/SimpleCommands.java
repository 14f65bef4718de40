package dev.toolgate.policy.command;

import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.shell.Redirect;
import java.util.ArrayList;
import java.util.List;

/**
 * Expands a simple command's words, assignments and redirections, and hands it to the {@link
 * Runner}.
 */
final class SimpleCommands {
  private SimpleCommands() {}

  /** Once for each choice of its variables' possible values. */
  static Flow run(Node.Simple simple, Context context) {
    Flow out = Flow.NONE;
    Scope scope = context.scope();
    List<String> before = scope.directories;
    List<String> after = List.of();
    List<String> succeeded = List.of();
    int mark = scope.mark();
    for (int choice = 0, choices = 1; choice < choices; choice++) {
      scope.moveTo(before);
      Expander expander = new Expander(context, choice);
      List<String> words = new ArrayList<>();
      simple.assignments().forEach(assignment -> words.add(expander.text(assignment)));
      words.addAll(expander.fields(simple.words()));
      Invocation invocation = context.begin(words, simple.assignments().size());
      Flow stdin = redirect(simple.redirects(), invocation, expander, context);
      Flow printed = Runner.run(invocation, context.fed(stdin), expander.substituted);
      out = choice == 0 ? printed : new Flow(null, out.download() || printed.download());
      after = choice == 0 ? scope.directories : Scope.either(after, scope.directories);
      succeeded = choice == 0 ? scope.onSuccess : Scope.either(succeeded, scope.onSuccess);
      if (expander.choices > 1
          && context.analysis().afford(words.stream().mapToLong(word -> word.length() + 8).sum())) {
        choices = expander.choices;
        scope.doubt(choice == 0 ? scope.mark() : mark);
      }
      mark = scope.mark();
    }
    scope.directories = after;
    scope.onSuccess = succeeded;
    return out;
  }

  /** The context inside a compound command that has these redirections. */
  static Context redirected(List<Redirect> redirects, Context context) {
    Invocation invocation = context.begin(List.of(), 0);
    Flow stdin = redirect(redirects, invocation, new Expander(context, 0), context);
    invocation.transparent = !invocation.changesFiles();
    invocation.onlyReads = invocation.transparent;
    return context.fed(stdin);
  }

  /** Notes the files, and gives the command's input. */
  private static Flow redirect(
      List<Redirect> redirects, Invocation invocation, Expander expander, Context context) {
    Flow stdin = context.stdin();
    for (Redirect redirect : redirects) {
      if (redirect.kind() == Redirect.Kind.TEXT) {
        String text = expander.text(redirect.target());
        stdin =
            redirect.standardInput()
                ? new Flow(text + "\n", expander.substituted.download())
                : stdin;
        continue;
      }
      boolean reads = redirect.kind() == Redirect.Kind.READ;
      boolean duplicates = !reads && redirect.kind() != Redirect.Kind.WRITE;
      for (String target : expander.fields(List.of(redirect.target()))) {
        if (redirect.standardInput()) {
          // A file's content is a script's, which is not seen; a pipe's is what its command prints.
          stdin =
              target.equals(Expander.PIPE)
                  ? expander.substituted
                  : duplicates ? Flow.UNKNOWN : Flow.NONE;
        }
        if (!duplicates
            || (redirect.kind() == Redirect.Kind.DUPLICATE_OUTPUT && !target.matches("\\d*-?"))) {
          invocation.redirects(reads ? "<" : ">", target, reads ? WordRole.READ : WordRole.WRITE);
          new Effects(invocation, context).touch(target, reads ? Use.READ : Use.WRITE, false);
        }
      }
    }
    return stdin;
  }
}
