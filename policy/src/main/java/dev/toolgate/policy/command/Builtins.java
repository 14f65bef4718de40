package dev.toolgate.policy.command;

import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.program.Sense;
import dev.toolgate.policy.program.Slot;
import dev.toolgate.policy.program.Usage;
import dev.toolgate.policy.shell.Escapes;
import dev.toolgate.policy.shell.Node;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands that change the shell's own state, and those whose output can be told. */
final class Builtins {
  /** What these run, runs in the shell that runs them. */
  static final Set<String> SAME_SHELL =
      Set.of(
          "eval", "command", "builtin", "time", "source", ".", "invoke-expression", "iex", "call");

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
        // A change of directory can fail, and then the shell stays where it was.
        scope.directories = Scope.either(target, scope.directories);
        scope.onSuccess = target;
      }
      case "export", "declare", "typeset", "local", "readonly", "set" -> {
        arguments.stream()
            .filter(Builtins::isAssignment)
            .forEach(assignment -> assign(assignment, scope, substituted));
        if (name.equals("set") && arguments.contains("--")) {
          parameters(arguments.subList(arguments.indexOf("--"), arguments.size()), scope);
        }
      }
      case "read", "readarray", "mapfile", "unset", "getopts" ->
          usage
              .operands()
              .forEach(variable -> assign(variable + "=" + Marks.UNKNOWN, scope, context.stdin()));
      case "echo", "write-output" -> {
        return Flow.of(echo(arguments));
      }
      case "printf" -> {
        return printf(arguments, scope);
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
      case "which", "command" -> {
        return usage.operands().size() == 1 ? Flow.of(usage.operands().get(0)) : null;
      }
      case "mktemp" -> {
        return arguments.isEmpty() || arguments.equals(List.of("-d"))
            ? Flow.of("/tmp/tmp." + Marks.AMBIENT)
            : null;
      }
      case "date", "whoami", "uname", "nproc", "seq", "hostname", "id", "wc" -> {
        return arguments.stream()
                .anyMatch(word -> word.startsWith("+") && !word.matches("\\+[%\\w:.-]*"))
            ? null
            : Flow.of(String.valueOf(Marks.AMBIENT));
      }
      default -> {}
    }
    return null;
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

  static boolean isAssignment(String word) {
    int end = Words.nameEnd(word, 0);
    return end > 0 && (word.startsWith("=", end) || word.startsWith("+=", end));
  }

  static void assign(String assignment, Scope scope, Flow source) {
    String name = assignment.substring(0, Words.nameEnd(assignment, 0));
    String value =
        assignment.startsWith("=", name.length())
            ? assignment.substring(name.length() + 1)
            : Marks.UNKNOWN;
    if (assignment.startsWith("+=", name.length())) {
      List<String> earlier = scope.get(name);
      boolean known = earlier.size() == 1 && earlier.get(0).length() < 4096;
      value = (known ? earlier.get(0) : Marks.UNKNOWN) + assignment.substring(name.length() + 2);
    }
    scope.set(name, value);
    scope.diverted |= Environment.alters(name, value);
    if (source.download()) {
      scope.markDownload(name);
    }
  }

  /** Sets {@code $0}, {@code $1} and so on. */
  static void parameters(List<String> values, Scope scope) {
    for (int i = 0; i < Math.min(values.size(), 10); i++) {
      scope.set(Integer.toString(i), values.get(i));
    }
    String all = String.join(String.valueOf(Marks.BREAK), values.subList(1, values.size()));
    scope.set("@", all);
    scope.set("*", all);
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
      parameters(invocation.words.subList(invocation.start, invocation.words.size()), scope);
      context.analysis().repeat(() -> Walker.walk(body, context.deeper()));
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

  private static @Nullable Flow printf(List<String> arguments, Scope scope) {
    if (arguments.size() > 1 && arguments.get(0).equals("-v")) {
      assign(arguments.get(1) + "=" + Marks.UNKNOWN, scope, Flow.NONE);
    } else if (arguments.size() == 1 && arguments.get(0).indexOf('%') < 0) {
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
