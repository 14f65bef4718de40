package dev.toolgate.policy.command;

import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.shell.Script;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every simple command in a command, with what each would do. It runs none of them. */
public final class Analysis {
  final PathNames names;
  final PathFirewall firewall;
  private final List<Invocation> invocations = new ArrayList<>();
  private @Nullable String syntaxError;
  private boolean tooDeep;
  private long budget;

  /** Following variables, loops and braces may take a fixed multiple of the command's length. */
  public Analysis(PathNames names, PathFirewall firewall, int length) {
    this.names = names;
    this.firewall = firewall;
    budget = 8L * length + 100_000;
  }

  /** Reads shell text. */
  public Script read(String text, Dialect dialect, @Nullable String stdin, String cwd, Site site) {
    Context top = top(dialect, stdin, cwd, site);
    Script script = parse(Marks.clean(text), top);
    Walker.walk(script.body(), top);
    return script;
  }

  /** Reads a program and its arguments. */
  public void read(
      List<String> argv, boolean windows, @Nullable String stdin, String cwd, Site site) {
    Context top = top(windows ? Dialect.CMD : Dialect.BASH, stdin, cwd, site);
    Runner.run(top.begin(argv.stream().map(Marks::clean).toList(), 0), top, Flow.NONE);
  }

  /** A command stands before those that it runs. */
  public List<Invocation> invocations() {
    return invocations;
  }

  public @Nullable String syntaxError() {
    return syntaxError;
  }

  public boolean tooDeep() {
    return tooDeep;
  }

  /** Whether some of it was too much to follow. */
  public boolean exhausted() {
    return budget < 0;
  }

  void add(Invocation invocation) {
    invocations.add(invocation);
  }

  /** Whether the analysis may go where the context is. */
  boolean reaches(Context context) {
    tooDeep |= context.depth() > Script.DEEPEST;
    return !tooDeep;
  }

  /** Pays for work that the command's length does not bound. */
  boolean afford(long cost) {
    budget -= cost;
    return budget >= 0;
  }

  /** Pays for the commands found since there were so many, which were a repeat. */
  boolean paidFor(int before) {
    return afford(
        invocations.subList(before, invocations.size()).stream()
            .flatMap(each -> each.words.stream())
            .mapToLong(word -> word.length() + 1)
            .sum());
  }

  Flow run(String text, Context context) {
    return reaches(context)
        ? Walker.walk(parse(Marks.unglob(text), context).body(), context)
        : Flow.UNKNOWN;
  }

  private Script parse(String text, Context context) {
    Script script = context.dialect().parse(text, context.depth());
    tooDeep |= script.tooDeep();
    syntaxError = syntaxError == null ? script.error() : syntaxError;
    return script;
  }

  private Context top(Dialect dialect, @Nullable String stdin, String cwd, Site site) {
    return new Context(
        this,
        new Scope(site, List.of(cwd)),
        dialect,
        0,
        stdin == null ? Flow.NONE : Flow.of(Marks.clean(stdin)),
        null);
  }
}
