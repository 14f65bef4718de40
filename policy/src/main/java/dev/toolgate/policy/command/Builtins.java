package dev.toolgate.policy.command;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.program.Sense;
import dev.toolgate.policy.program.Slot;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.program.Usage;
import dev.toolgate.policy.shell.Escapes;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.text.Marks;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that change the shell's own state, and those whose output can be told. */
final class Builtins {
  /** What these run, runs in the shell that runs them. */
  static final Set<String> SAME_SHELL =
      Set.of(
          "eval", "command", "builtin", "time", "source", ".", "invoke-expression", "iex", "call");

  /** A format for {@code date} that gives one word, of numbers and the names of days and months. */
  private static final Pattern DATE_FORMAT =
      Pattern.compile("\\+(?!-)(?:%[-0-9]?[A-Za-mo-su-z]|[-\\d_:.TZ])*+");

  private static final Predicate<String> LISTS_FILES =
      Pattern.compile("-[\\w&&[^l]]*+l\\w*+|--files-with-matches").asMatchPredicate();

  /** The options under which {@code grep -l} is known to print nothing but paths. */
  private static final Pattern LISTING =
      Pattern.compile("-[lrRiwEFIZ0]+|--files-with-matches|--(?:include|exclude|exclude-dir)=.*");

  private Builtins() {}

  /** Gives what the command prints, or null if that is not its own doing. */
  static @Nullable Flow run(
      String name,
      Invocation invocation,
      Usage usage,
      Context context,
      Effects effects,
      Flow substituted) {
    Scope scope = context.scope();
    List<String> arguments =
        invocation.words.subList(invocation.start + 1, invocation.words.size());
    call(invocation, context);
    switch (name) {
      case "cd", "pushd", "popd", "chdir", "set-location", "sl", "push-location" -> {
        boolean back = name.equals("popd") || arguments.contains("-");
        boolean home = usage.slots().isEmpty() && !context.dialect().isWindows();
        List<String> target =
            back
                ? Scope.either(scope.get("OLDPWD"), List.of(Marks.UNKNOWN))
                : home ? effects.within("~") : effects.directories;
        scope.set("OLDPWD", scope.directories.get(0));
        if (DirectoryStack.follow(name, arguments, scope)) {
          return null;
        }
        // A change of directory can fail, and then the shell stays where it was.
        scope.directories =
            context.analysis().cdMayFail ? Scope.either(target, scope.directories) : target;
        scope.onSuccess = target;
      }
      case "export", "declare", "typeset", "local", "readonly", "set" -> {
        invocation.doubtful |=
            ShellVariables.declare(name.equals("export"), arguments, context, substituted);
        if (name.equals("set") && arguments.contains("--")) {
          ShellVariables.parameters(
              arguments.subList(arguments.indexOf("--"), arguments.size()), scope);
        }
      }
      case "read", "readarray", "mapfile" ->
          Input.read(name, fill(invocation, usage, context), invocation, context);
      case "unset", "getopts", "wait" -> fill(invocation, usage, context);
      case "shift" -> ShellVariables.shift(arguments, context);
      case "test", "[" -> test(invocation, context);
      case "echo", "write-output" -> {
        return Flow.of(echo(arguments));
      }
      case "printf" -> {
        return fill(invocation, usage, context).isEmpty() ? printf(arguments) : null;
      }
      case "ls" -> {
        // What it prints of a file that it only looks at is that file's name.
        List<String> files =
            invocation.touches.stream()
                .filter(touch -> touch.use() == Use.PROBE)
                .map(Touch::text)
                .toList();
        return files.isEmpty() ? null : Flow.of(String.join("\n", files) + "\n" + Marks.UNKNOWN);
      }
      case "cat", "tee" -> {
        return name.equals("tee") || arguments.isEmpty() ? context.stdin() : null;
      }
      case "get-childitem", "gci", "get-item", "gi" -> {
        return listed(usage, name.equals("get-item") || name.equals("gi"));
      }
      case "pwd" -> {
        return scope.directories.size() == 1 ? Flow.of(scope.directories.get(0)) : null;
      }
      case "grep", "egrep", "rg" -> {
        return matchingFiles(arguments, usage);
      }
      case "dirname", "basename" -> {
        return Substrings.ofPath(name.equals("dirname"), arguments);
      }
      case "realpath", "readlink" -> {
        // The firewall follows the path's links when the result is used.
        List<String> paths = usage.operands();
        boolean absolute =
            paths.size() == 1
                && !Marks.hasAny(paths.get(0))
                && String.join(" ", arguments.subList(0, arguments.size() - 1))
                    .matches(name.equals("realpath") ? "(-[em])?" : "-[efm]");
        return absolute && scope.directories.size() == 1
            ? Flow.of(effects.within(paths.get(0)).get(0) + "\n")
            : null;
      }
      case "which", "command" -> {
        return usage.operands().size() == 1 ? Flow.of(usage.operands().get(0)) : null;
      }
      case "mktemp" -> {
        return arguments.isEmpty() || arguments.equals(List.of("-d"))
            ? Flow.of("/tmp/tmp." + Marks.AMBIENT)
            : null;
      }
      default -> {}
    }
    boolean factual =
        usage.is(Trait.FACTUAL)
            && usage.isKnown()
            && arguments.stream()
                .allMatch(word -> !word.startsWith("+") || DATE_FORMAT.matcher(word).matches());
    return factual ? Flow.of(String.valueOf(Marks.AMBIENT)) : null;
  }

  /** Gives the variables that the command names values that are not known, and returns them. */
  private static List<Slot> fill(Invocation invocation, Usage usage, Context context) {
    List<Slot> variables =
        usage.slots().stream().filter(slot -> slot.sense() == Sense.VARIABLE).toList();
    for (Slot variable : variables) {
      invocation.doubtful |=
          ShellVariables.assign(variable.value() + "=" + Marks.UNKNOWN, context, context.stdin());
    }
    return variables;
  }

  /** Follows the name after {@code -v}, which a word that is not known may be as well. */
  private static void test(Invocation invocation, Context context) {
    List<String> words = invocation.words;
    invocation.doubtful |=
        invocation.looseAt < words.size() || words.contains(String.valueOf(Marks.ANY));
    for (int i = invocation.start + 2; i < words.size(); i++) {
      String before = words.get(i - 1);
      if (before.equals("-v") || before.equals("-R") || before.equals(Marks.UNKNOWN)) {
        Subscripts.ofName(words.get(i), context);
      }
    }
  }

  /** Paths that stand for what {@code grep -l} prints, which lies in what it searches. */
  private static @Nullable Flow matchingFiles(List<String> arguments, Usage usage) {
    if (!Lists.any(arguments, LISTS_FILES)
        || !arguments.stream()
            .allMatch(word -> !word.startsWith("-") || LISTING.matcher(word).matches())
        || Lists.any(
            usage.slots(), slot -> slot.option() != null && !slot.option().startsWith("--"))) {
      return null;
    }
    String roots =
        usage.slots().stream()
            .filter(slot -> slot.option() == null && slot.sense().role == WordRole.READ)
            .map(slot -> slot.value() + "/" + Marks.AMBIENT + "\n")
            .collect(Collectors.joining());
    return roots.isEmpty() ? null : Flow.of(roots + Marks.UNKNOWN);
  }

  /** What a cmdlet lists, as one path that stands for it all, unless a filter narrows it. */
  private static @Nullable Flow listed(Usage usage, boolean itself) {
    List<Slot> slots = usage.slots();
    if (slots.size() != 1 || slots.get(0).sense() != Sense.READ) {
      return null;
    }
    String path = slots.get(0).value();
    return Flow.of(itself || Marks.hasGlob(path) ? path : path + "/" + Marks.ANY);
  }

  private static void call(Invocation invocation, Context context) {
    Scope scope = context.scope();
    String name = invocation.words.get(invocation.start);
    // Out of reach while it runs, so that a recursion is followed once.
    Node body = scope.functions.remove(name);
    if (body == null) {
      return;
    }
    if (context.analysis().reaches(context.deeper())) {
      int mark = scope.mark();
      ShellVariables.parameters(
          invocation.words.subList(invocation.start, invocation.words.size()), scope);
      scope.with(
          invocation.words.subList(0, invocation.start),
          () -> context.analysis().repeat(() -> Walker.walk(body, context.deeper())));
      // Its parameters and local variables end with it, and it may have returned early.
      scope.doubt(mark);
    }
    scope.functions.put(name, body);
  }

  private static String echo(List<String> arguments) {
    int from = 0;
    while (from < arguments.size() && arguments.get(from).matches("-[neE]+")) {
      from++;
    }
    String text = String.join(" ", arguments.subList(from, arguments.size()));
    // Some shells' echo resolves escapes unasked.
    return (text.indexOf('\\') < 0 || PathNames.hasDrive(text)
            ? text
            : Escapes.resolve(text.replaceAll("\\\\0(?=[0-7]{3})", "\\\\")).replace('\0', '\n'))
        + "\n";
  }

  private static @Nullable Flow printf(List<String> arguments) {
    if (arguments.size() == 1 && arguments.get(0).indexOf('%') < 0) {
      return Flow.of(Escapes.resolve(arguments.get(0)).replace('\0', '\n'));
    } else if (arguments.size() > 1 && arguments.get(0).matches("%s(\\\\[n0])?")) {
      return Flow.of(
          String.join(
              arguments.get(0).length() > 2 ? "\n" : "", arguments.subList(1, arguments.size())));
    }
    return arguments.size() < 2 ? null : filled(arguments);
  }

  /** What printf prints if its format has a {@code %s} for each value, and no other conversion. */
  private static @Nullable Flow filled(List<String> arguments) {
    String format = arguments.get(0);
    String[] texts = format.split("%s", -1);
    if (texts.length != arguments.size()
        || format.startsWith("-")
        || Marks.hasUnknown(format)
        || String.join("", texts).contains("%")) {
      return null;
    }
    StringBuilder out = new StringBuilder(Escapes.resolve(texts[0]));
    for (int i = 1; i < texts.length; i++) {
      out.append(arguments.get(i)).append(Escapes.resolve(texts[i]));
    }
    return Flow.of(out.toString().replace('\0', '\n'));
  }
}
