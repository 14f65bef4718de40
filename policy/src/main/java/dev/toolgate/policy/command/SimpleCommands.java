package dev.toolgate.policy.command;

import dev.toolgate.policy.model.PathNote;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.shell.Redirect;
import dev.toolgate.policy.shell.Word;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Expands a simple command's words, assignments and redirections, and hands it to the {@link
 * Runner}.
 */
final class SimpleCommands {
  private static final int SEEN_ASSIGNMENTS = 16;

  private SimpleCommands() {}

  /** Once for each choice of its variables' possible values. */
  static Flow run(Node.Simple simple, Context context) {
    Scope scope = context.scope();
    List<String> before = scope.directories;
    Expander first = new Expander(context, 0);
    Flow out = run(simple, first, context);
    int choices = first.choices;
    for (int choice = 1; choice < choices; choice++) {
      List<String> after = scope.directories;
      List<String> succeeded = scope.onSuccess;
      int mark = scope.mark();
      scope.moveTo(before);
      Expander other = new Expander(context, choice);
      Flow printed = context.analysis().repeat(() -> run(simple, other, context));
      out = new Flow(null, out.download() || printed.download());
      choices = Math.max(choices, other.choices);
      scope.doubt(mark);
      scope.directories = Scope.either(after, scope.directories);
      scope.onSuccess = Scope.either(succeeded, scope.onSuccess);
    }
    return out;
  }

  private static Flow run(Node.Simple simple, Expander expander, Context context) {
    List<String> words = new ArrayList<>(simple.assignments().size() + simple.words().size());
    for (Word assignment : simple.assignments()) {
      // It sees only so many of those before it, which keeps the time linear.
      List<String> before =
          words.subList(Math.max(0, words.size() - SEEN_ASSIGNMENTS), words.size());
      words.add(context.scope().with(before, () -> expander.assignment(assignment)));
    }
    Map<Integer, String> written = new HashMap<>();
    boolean mayShortenPath = false;
    int looseAt = Integer.MAX_VALUE;
    for (Word word : simple.words()) {
      int index = words.size();
      expander.loose = false;
      expander.addFields(word, words);
      mayShortenPath |= EmptyVariables.mayShortenPath(word, words.subList(index, words.size()));
      looseAt = expander.loose ? Math.min(looseAt, index) : looseAt;
      if (word.bare() == null && words.size() == index + 1 && Marks.hasUnknown(words.get(index))) {
        written.put(index, word.sketch());
      }
    }
    Invocation invocation = context.begin(words, simple.assignments().size());
    invocation.written = written;
    invocation.mayShortenPath = mayShortenPath;
    invocation.looseAt = looseAt;
    Flow stdin = redirect(simple.redirects(), invocation, expander, context);
    return Runner.run(invocation, context.fed(stdin), expander.substituted);
  }

  /** The context inside a compound command that has these redirections. */
  static Context redirected(List<Redirect> redirects, Context context) {
    Invocation invocation = context.begin(List.of(), 0);
    Flow stdin =
        Expander.eachChoice(context, expander -> redirect(redirects, invocation, expander, context))
            .stream()
            .distinct()
            .reduce(Flow.NONE, Flow::then);
    invocation.withoutProgram();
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
            || (redirect.kind() == Redirect.Kind.DUPLICATE_OUTPUT && !isDescriptor(target))) {
          invocation.redirects(
              reads ? "<" : redirect.appends() ? ">>" : ">",
              target,
              reads ? WordRole.READ : WordRole.WRITE);
          new Effects(invocation, context)
              .touch(
                  target,
                  reads ? Use.READ : Use.WRITE,
                  false,
                  redirect.appends() ? Set.of(PathNote.APPEND) : Set.of());
        }
      }
    }
    if (expander.exposed != null) {
      invocation.expose();
    }
    return stdin;
  }

  /** A number, which a hyphen closes. */
  private static boolean isDescriptor(String target) {
    int end = 0;
    while (end < target.length() && Words.isDigit(target.charAt(end))) {
      end++;
    }
    return end == target.length() - (target.endsWith("-") ? 1 : 0);
  }
}
