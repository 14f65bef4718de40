package dev.toolgate.policy.command;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.PathNote;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.path.TooLarge;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.shell.Dialect;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.shell.Script;
import dev.toolgate.policy.sql.SqlReader;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Every simple command in a command, with what each would do. It runs none of them. */
public final class Analysis {
  private static final int USUAL_DIRECTORY = 128;
  private static final int SPARE = 50_000;

  final PathNames names;
  final PathFirewall firewall;

  /** Null if the command is not expected to hold SQL. */
  final @Nullable SqlReader sql;

  /** The names of the programs that have been followed so far. */
  final Set<String> programs = new HashSet<>();

  boolean cdMayFail = true;

  /** Whether some path has been taken from more than one directory. */
  boolean inSeveralDirectories;

  private final List<Invocation> invocations = new ArrayList<>();
  private @Nullable String syntaxError;

  /** Whether some word's value is only the likeliest, which is not enough to allow an edit. */
  boolean estimated;

  /** Whether quoted text has held a substitution, which the shell may yet be made to evaluate. */
  boolean quotesCommand;

  private int listingsLeft = 64;

  private int wordsLeft = TooLarge.MOST_WORDS;

  private int touchesLeft = TooLarge.MOST_PATHS;
  private boolean tooDeep;
  private boolean posix;
  private boolean bashOnly;
  private final long reserve;
  private long budget;
  private int openRepeats;

  /** Following variables, loops and braces may take a fixed multiple of the command's length. */
  public Analysis(PathNames names, PathFirewall firewall, int length, @Nullable SqlReader sql) {
    this.sql = sql;
    this.names = names;
    this.firewall = firewall;
    budget = 2L * Math.min(length, 2 * TooLarge.LONGEST_COMMAND) + 100_000;
    reserve = budget - SPARE;
  }

  /** Reads shell text. */
  public Script read(String text, Dialect dialect, @Nullable String stdin, String cwd, Site site) {
    Context top = top(dialect, stdin, cwd, site);
    posix = dialect == Dialect.POSIX;
    Script script = parse(Marks.clean(text), top);
    Walker.walk(script.body(), top);
    return bashOnly ? script.asBashOnly() : script;
  }

  /** Reads a program and its arguments. */
  public void read(
      List<String> argv, boolean windows, @Nullable String stdin, String cwd, Site site) {
    Context top = top(windows ? Dialect.CMD : Dialect.BASH, stdin, cwd, site);
    Runner.run(top.begin(argv.stream().map(Marks::clean).toList(), 0), top, Flow.NONE);
  }

  /**
   * Notes the paths that would not be touched if every change of directory succeeded.
   *
   * @param read reads the same command into the analysis that it is given
   */
  public void noteFailedCds(int length, Consumer<Analysis> read) {
    if (!inSeveralDirectories || exhausted() || tooDeep) {
      return;
    }
    Analysis hopeful = new Analysis(names, firewall, length, sql);
    hopeful.cdMayFail = false;
    read.accept(hopeful);
    if (hopeful.exhausted() || hopeful.tooDeep) {
      return;
    }
    Set<Touch> sure = hopeful.touchesSince(0);
    for (Invocation each : invocations) {
      each.touches.replaceAll(
          touch -> sure.contains(touch) ? touch : touch.noting(PathNote.IF_CD_FAILS));
    }
  }

  Set<Touch> touchesSince(int invocation) {
    Set<Touch> touches = new HashSet<>();
    invocations
        .subList(invocation, invocations.size())
        .forEach(each -> touches.addAll(each.touches));
    return touches;
  }

  /** A command stands before those that it runs. */
  public List<Invocation> invocations() {
    return invocations;
  }

  /** The commands whose whole effect is known, and is an edit that {@code acceptEdits} covers. */
  public Set<Invocation> routineEdits() {
    return estimated ? Set.of() : new Edits(this).routine();
  }

  /**
   * Whether this reading has the other's very commands, but for values that it takes from
   * variables.
   */
  public boolean differsOnlyInValues(Analysis other) {
    if (invocations.size() != other.invocations.size()) {
      return false;
    }
    for (int i = 0; i < invocations.size(); i++) {
      List<String> words = invocations.get(i).words;
      List<String> others = other.invocations.get(i).words;
      if (words.size() != others.size()
          || invocations.get(i).touches.size() != other.invocations.get(i).touches.size()
          || IntStream.range(0, words.size())
              .anyMatch(
                  at ->
                      !words.get(at).equals(others.get(at)) && !Marks.hasUnknown(words.get(at)))) {
        return false;
      }
    }
    return true;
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
    wordsLeft -= invocation.words.size();
    if (invocations.size() > TooLarge.MOST_COMMANDS || wordsLeft < 0) {
      throw TooLarge.commands();
    }
  }

  void countTouches(int more) {
    touchesLeft -= more;
    if (touchesLeft < 0) {
      throw TooLarge.paths();
    }
  }

  /** Whether the analysis may go where the context is. */
  boolean reaches(Context context) {
    tooDeep |= context.depth() > Script.DEEPEST;
    return !tooDeep;
  }

  /** Whether the disk shows a directory there. Past a limit, any path is taken for one. */
  boolean isDirectory(String path, Site site) {
    return listingsLeft-- <= 0
        || firewall.hasEntries(new Touch(path, path, Use.PROBE, false, site));
  }

  /** Pays for work that the command's length does not bound. */
  boolean afford(long cost) {
    budget -= cost;
    return budget >= 0;
  }

  /** Pays for detail that may be left out, unless the rest of the command may need the budget. */
  boolean spares(long cost) {
    return budget - cost > reserve && afford(cost);
  }

  /** Pays for going through a command's words again. */
  boolean afford(List<String> words) {
    for (int i = 0; i < words.size() && !exhausted(); i++) {
      budget -= words.get(i).length() + 8;
    }
    return !exhausted();
  }

  /**
   * Follows once more what has been followed before, such as a loop's body, unless nothing is left
   * to pay with. A first reading is free, so no amount of padding hides a command.
   */
  Flow repeat(Supplier<Flow> walk) {
    if (exhausted()) {
      return Flow.UNKNOWN;
    }
    openRepeats++;
    Flow out = walk.get();
    openRepeats--;
    return out;
  }

  /** Follows commands for their strictest finding alone, and leaves them out of the analysis. */
  @Nullable Finding aside(Runnable walk) {
    int before = invocations.size();
    String error = syntaxError;
    walk.run();
    syntaxError = error;
    List<Invocation> found = invocations.subList(before, invocations.size());
    Finding finding = null;
    for (Invocation invocation : found) {
      finding = Finding.strictest(finding, invocation.finding);
    }
    found.clear();
    return finding;
  }

  /** Notes a step of the walk, which costs only inside a {@link #repeat}. */
  void step(int cost) {
    budget -= openRepeats > 0 ? cost : 0;
  }

  /** A value that a few characters of the command call up: unknown, if it cannot be paid for. */
  String recall(String value) {
    return affordText(value) ? value : Marks.UNKNOWN;
  }

  /** Pays for text that becomes words, commands or SQL. A call's input may be too long for that. */
  boolean affordText(String text) {
    if (text.length() > TooLarge.LONGEST_COMMAND) {
      throw TooLarge.command();
    }
    return afford(text.length());
  }

  /** Likewise a working directory, which is free at any usual length. */
  String directory(String path) {
    return path.length() <= USUAL_DIRECTORY || afford(path.length() - USUAL_DIRECTORY)
        ? path
        : Marks.UNKNOWN;
  }

  Flow run(String text, Context context) {
    return reaches(context)
        ? Walker.walk(parse(Marks.unglob(text), context).body(), context)
        : Flow.UNKNOWN;
  }

  /** Follows the substitutions in text that bash expands by itself, and gives the result. */
  String expand(String text, Context context) {
    Script script = noted(Dialect.parseExpanded(text, context.depth()), text);
    Expander expander = new Expander(context, 0);
    String expanded = expander.text(((Node.Expansion) script.body()).words().get(0));
    expander.standAlone();
    return expanded;
  }

  private Script parse(String text, Context context) {
    Dialect dialect =
        posix && context.dialect() == Dialect.BASH ? Dialect.POSIX : context.dialect();
    return noted(dialect.parse(text, context.depth()), text);
  }

  private Script noted(Script script, String text) {
    step(text.length());
    bashOnly |= script.bashOnly();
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
