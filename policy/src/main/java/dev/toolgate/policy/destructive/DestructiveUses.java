package dev.toolgate.policy.destructive;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.destructive.CommandWords.Operand;
import dev.toolgate.policy.destructive.CommandWords.Option;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One program's entry in {@code destructive.txt}. */
public final class DestructiveUses {
  /**
   * What an entry makes of one command.
   *
   * @param launched the words of the command that it starts; one word is shell text
   */
  public record Outcome(@Nullable Finding finding, List<String> launched) {}

  private record Launcher(UsePattern pattern, boolean anyProgram) {}

  private record Language(DestructiveUses statements, UsePattern where) {}

  /** A database's or a file's name, such as {@code drop-test.db}, which is no statement. */
  private static final Pattern NAME = Pattern.compile("[\\w./:@=,+-]*+");

  /** A string that is never closed matches too, so that no text is scanned twice. */
  private static final Pattern STRING =
      Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"?|'([^']*+)'?|[^\"'\\[\\]{},]++");

  private final List<UsePattern> uses = new ArrayList<>();
  private final List<UsePattern> harmless = new ArrayList<>();
  private final List<Launcher> launchers = new ArrayList<>();
  private final List<Language> languages = new ArrayList<>();
  private final Set<String> scripts = new HashSet<>();
  private final Set<String> scriptLists = new HashSet<>();
  private final CommandWords.Syntax syntax;
  private final boolean readsLines;
  private String rule = "";
  private String what = "";

  DestructiveUses(List<String> directives) {
    Set<String> values = new HashSet<>();
    Set<String> flags = new HashSet<>();
    Set<String> traits = new HashSet<>();
    for (String directive : directives) {
      int space = (directive + " ").indexOf(' ');
      String keyword = directive.substring(0, space);
      String rest = directive.substring(space).strip();
      switch (keyword) {
        case "says:" -> {
          rule = rest.substring(0, rest.indexOf(' '));
          what = rest.substring(rule.length());
        }
        case "values:" -> values.addAll(Words.split(rest, ' '));
        case "flags:" -> flags.addAll(Words.split(rest, ' '));
        case "script:" -> scripts.addAll(Words.split(rest, ' '));
        case "scripts:" -> scriptLists.addAll(Words.split(rest, ' '));
        case "is:" -> traits.addAll(Words.split(rest, ' '));
        case "unless:" -> harmless.add(new UsePattern(rest, true));
        case "runs:", "loads:" ->
            launchers.add(new Launcher(new UsePattern(rest, false), keyword.equals("runs:")));
        case "speaks:" -> {
          String[] halves = (rest + " ").split(" ", 2);
          languages.add(
              new Language(
                  DestructivePrograms.entry("(" + halves[0] + ")"),
                  new UsePattern(halves[1], false)));
        }
        default -> {
          if (keyword.endsWith(":")) {
            throw new IllegalArgumentException("unknown directive: " + directive);
          }
          uses.add(new UsePattern(directive.equals("always") ? "" : directive, false));
        }
      }
    }
    if (rule.isEmpty() && !(uses.isEmpty() && languages.isEmpty())) {
      throw new IllegalArgumentException("an entry lacks `says:`: " + directives);
    }
    syntax =
        new CommandWords.Syntax(values, flags, traits.contains("long"), traits.contains("ordered"));
    readsLines = traits.contains("lines");
    harmless.add(new UsePattern(syntax.whole() ? "-help" : "--help", true));
  }

  /**
   * Judges one command.
   *
   * @param command the program's word and its arguments
   * @param input its standard input, or null if that is not known
   * @param earlier the names of the programs that come before it in the call
   */
  public Outcome judge(
      List<String> command, Supplier<@Nullable String> input, Set<String> earlier) {
    List<String> arguments = command.subList(1, command.size());
    CommandWords words = new CommandWords(arguments, syntax);
    List<String> launched = launched(arguments, words);
    // The words of a launched command are not the launcher's, so its patterns must not see them.
    boolean destroys =
        launched.size() < 2
            && !any(harmless, words, earlier)
            && (any(uses, words, earlier) || isToldTo(words, input));
    return new Outcome(destroys ? finding(command) : null, launched);
  }

  private Finding finding(List<String> command) {
    String reason = Marks.quote(String.join(" ", command)) + what + ".";
    return new Finding(Finding.Kind.DESTRUCTIVE, Verdict.CONFIRM, rule, reason);
  }

  /** Whether a statement in its arguments or its input destroys. */
  private boolean isToldTo(CommandWords words, Supplier<@Nullable String> input) {
    if (languages.isEmpty() && !readsLines) {
      return false;
    }
    List<DestructiveUses> spoken =
        languages.stream()
            .filter(language -> language.where().matches(words, Set.of()))
            .map(Language::statements)
            .toList();
    String fed = spoken.isEmpty() && !readsLines ? "" : requireNonNullElse(input.get(), "");
    if (readsLines && fed.lines().anyMatch(line -> destroys(Words.split(line, ' ')))) {
      return true;
    }
    return !spoken.isEmpty()
        && Stream.concat(words.texts.stream(), Stream.of(fed))
            .filter(text -> !NAME.matcher(text).matches())
            .flatMap(text -> StatementSplitter.split(text).stream())
            .anyMatch(statement -> spoken.stream().anyMatch(it -> it.destroys(statement)));
  }

  boolean destroys(List<String> statement) {
    CommandWords words = new CommandWords(statement, syntax);
    return any(uses, words, Set.of()) && !any(harmless, words, Set.of());
  }

  private List<String> launched(List<String> arguments, CommandWords words) {
    for (Option option : words.options) {
      if (option.value() != null && scripts.contains(option.name())) {
        return List.of(option.value());
      }
      if (option.value() != null && scriptLists.contains(option.name())) {
        return List.of(lines(option.value()));
      }
    }
    List<Operand> operands = words.operands;
    for (Launcher launcher : launchers) {
      for (int i = launcher.pattern().end(operands); i >= 0 && i < operands.size(); i++) {
        Operand operand = operands.get(i);
        if ((launcher.anyProgram() && (!operand.doubtful() || i == operands.size() - 1))
            || DestructivePrograms.listed(operand.text()) != null) {
          return arguments.subList(operand.index(), arguments.size());
        }
        if (!operand.doubtful()) {
          break;
        }
      }
    }
    return List.of();
  }

  /** The strings of {@code commands=["a","b"]}, or of its JSON form, one on a line. */
  private static String lines(String map) {
    return STRING
        .matcher(map.substring(map.startsWith("{") ? 0 : map.indexOf('=') + 1))
        .results()
        .map(DestructiveUses::unquoted)
        .collect(joining("\n"));
  }

  private static String unquoted(MatchResult string) {
    return string.group(1) != null
        ? string.group(1).replace("\\n", "\n").replace("\\\"", "\"")
        : requireNonNullElse(string.group(2), string.group());
  }

  private static boolean any(List<UsePattern> patterns, CommandWords words, Set<String> earlier) {
    return Lists.any(patterns, pattern -> pattern.matches(words, earlier));
  }
}
