package dev.toolgate.policy.program;

import static java.util.Objects.requireNonNull;

import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The programs that {@code programs.txt} and {@code windows.txt} describe. The former explains the
 * format.
 */
public final class Programs {
  private static final Map<String, Program> POSIX = load("programs.txt");
  private static final Map<String, Program> WINDOWS = load("windows.txt");

  private Programs() {}

  /** A program's word without its directory, letter case and Windows extension. */
  public static String name(String word) {
    String name = Words.lower(Words.baseName(word));
    boolean extension =
        name.endsWith(".exe")
            || name.endsWith(".com")
            || name.endsWith(".cmd")
            || name.endsWith(".bat");
    return extension ? name.substring(0, name.length() - 4) : name;
  }

  /** Where both systems have the name, {@code windows} says whose is meant. */
  private static Program named(String name, boolean windows) {
    Program program = (windows ? WINDOWS : POSIX).get(name);
    if (program == null) {
      program = (windows ? POSIX : WINDOWS).get(name);
    }
    int end = name.length();
    while (program == null
        && end > 0
        && (Words.isDigit(name.charAt(end - 1)) || name.charAt(end - 1) == '.')) {
      end--;
    }
    // As python3.12 is python, and mkfs.ext4 is mkfs.
    String family =
        name.startsWith("mkfs.") || name.startsWith("newfs_") ? "mkfs" : name.substring(0, end);
    return program != null ? program : POSIX.getOrDefault(family, Program.UNKNOWN);
  }

  /** As {@link #named}, but an unknown script in {@code init.d} or {@code rc.d} is a service's. */
  public static Program at(String word, String name, boolean windows) {
    Program program = named(name, windows);
    return program == Program.UNKNOWN && (word.contains("/init.d/") || word.contains("/rc.d/"))
        ? named("service", false)
        : program;
  }

  public static boolean describes(String word) {
    return named(name(word), false) != Program.UNKNOWN;
  }

  /** Whether the program exists to run other programs or code. */
  public static boolean runsCode(String word) {
    Program program = named(name(word), false);
    return program.is(Trait.SHELL)
        || program.is(Trait.INTERPRETS)
        || program.is(Trait.WRAPS)
        || program.is(Trait.VOUCHES)
        || program.operands().first().contains(Sense.AWK);
  }

  private static Map<String, Program> load(String file) {
    Map<String, Program> programs = new HashMap<>();
    DataFile.sections(file)
        .forEach(
            (heading, lines) -> {
              Program alone = null;
              for (String names : Words.split(heading, ',')) {
                List<String> path = Words.split(names, ' ');
                if (path.size() > 1) {
                  subcommand(
                      requireNonNull(programs.get(path.get(0)), heading),
                      path.subList(1, path.size()),
                      child -> described(child, lines, programs));
                } else {
                  alone = alone == null ? described(new Program(), lines, programs) : alone;
                  programs.put(path.get(0), alone);
                }
              }
            });
    return programs;
  }

  private static void subcommand(Program parent, List<String> path, Consumer<Program> describe) {
    for (String name : Words.split(path.get(0), '|')) {
      Program child = parent.subcommands.computeIfAbsent(name, unused -> heir(parent));
      if (path.size() == 1) {
        describe.accept(child);
      } else {
        subcommand(child, path.subList(1, path.size()), describe);
      }
    }
  }

  private static Program heir(Program parent) {
    Program child = new Program();
    Stream.of(Trait.DEPLOYS, Trait.DOWNLOADS, Trait.LONG, Trait.CMD)
        .filter(parent::is)
        .forEach(child.traits::add);
    // A short option often means something else after the subcommand, as git's -C and -c do.
    child.adopt(
        parent,
        option ->
            option.startsWith("--")
                || (parent.options.get(option) == Sense.DATA && parent.is(Trait.DEPLOYS)));
    return child;
  }

  private static Program described(
      Program program, List<String> lines, Map<String, Program> earlier) {
    for (String line : lines) {
      if (line.startsWith("when ")) {
        int colon = line.lastIndexOf(": ");
        List<List<String>> conditions =
            Words.split(line.substring(5, colon), '&').stream()
                .map(group -> Words.split(group, ' '))
                .toList();
        program.variants.add(
            new Program.Variant(
                conditions, described(new Program(), List.of(line.substring(colon + 2)), earlier)));
      } else if (line.startsWith("like ")) {
        program.adopt(requireNonNull(earlier.get(line.substring(5)), line), option -> true);
      } else {
        Words.split(line, ';').forEach(directive -> apply(program, Words.split(directive, ' ')));
      }
    }
    return program;
  }

  private static void apply(Program program, List<String> words) {
    List<String> rest = words.subList(1, words.size());
    switch (words.get(0)) {
      case "is" -> rest.forEach(trait -> program.traits.add(Words.constant(Trait.class, trait)));
      case "not" -> rest.forEach(trait -> program.without.add(Words.constant(Trait.class, trait)));
      case "also" ->
          program.implied.add(
              new Slot(-1, null, rest.get(1), Words.constant(Sense.class, rest.get(0))));
      case "flags" -> flags(program, rest).forEach(program.flags::add);
      case "optional" -> {
        flags(program, rest).forEach(program.flags::add);
        flags(program, rest).forEach(program.optional::add);
      }
      case "unsafe" -> {
        rest.forEach(option -> program.options.putIfAbsent(option, Sense.DATA));
        program.unsafe.addAll(rest);
      }
      case "named" -> program.named.addAll(rest);
      case "many" -> program.many.addAll(rest);
      case "operands" -> {
        List<Sense> senses =
            rest.stream()
                .map(word -> Words.constant(Sense.class, word.replace("...", "")))
                .toList();
        int more =
            senses.size() - (rest.size() > 1 && rest.get(rest.size() - 2).endsWith("...") ? 2 : 1);
        program.operands =
            new Program.Operands(
                senses.subList(0, more),
                senses.get(more),
                more + 1 < senses.size() ? senses.get(more + 1) : null);
      }
      default -> {
        Sense sense = Words.constant(Sense.class, words.get(0));
        rest.forEach(option -> program.options.put(option, sense));
        rest.forEach(program.unsafe::remove);
      }
    }
  }

  /** Spells out clusters. A flag replaces an option of the same name that was inherited. */
  private static List<String> flags(Program program, List<String> words) {
    boolean whole = program.is(Trait.LONG) || program.is(Trait.POWERSHELL) || program.is(Trait.CMD);
    List<String> flags = new ArrayList<>();
    for (String word : words) {
      if (whole || word.startsWith("--")) {
        flags.add(word);
      } else {
        String letters = word.substring(1).replace("#", "0123456789");
        letters.chars().forEach(letter -> flags.add(word.substring(0, 1) + (char) letter));
      }
    }
    flags.forEach(program.options::remove);
    return flags;
  }
}
