package dev.toolgate.policy.program;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a program, or a subcommand, uses its words. Only {@link Programs} changes one, while loading.
 */
public final class Program {
  /** What is assumed of a program that is not described. */
  static final Program UNKNOWN = new Program();

  final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  final Set<Trait> without = EnumSet.noneOf(Trait.class);

  /** The options that take a value, in the order in which an abbreviation tries them. */
  final Map<String, Sense> options = new LinkedHashMap<>();

  /** Those of them with which the program is not known to be harmless. */
  final Set<String> unsafe = new HashSet<>(0);

  /** The harmless options that never take the next word. */
  final Set<String> flags = new HashSet<>();

  /** Those of them that take the rest of their own word, as {@code -u} does in {@code -uno}. */
  final Set<String> optional = new HashSet<>(0);

  /** The options that take a name before their value. */
  final Set<String> named = new HashSet<>(0);

  /** The options that take every word up to the next option. */
  final Set<String> many = new HashSet<>(0);

  final Map<String, Program> subcommands = new HashMap<>();
  final List<Variant> variants = new ArrayList<>(0);

  /** Paths that it uses without being told. */
  final List<Slot> implied = new ArrayList<>(0);

  @Nullable Operands operands;

  /** The senses of the first operands, of any number more, and perhaps of the last. */
  record Operands(List<Sense> first, Sense more, @Nullable Sense last) {
    static final Operands PATHS = new Operands(List.of(), Sense.PATH, null);

    Sense at(int index, int count) {
      if (index < first.size()) {
        return first.get(index);
      }
      return last != null && index == count - 1 && count > 1 ? last : more;
    }
  }

  /** What also holds when, of each of several groups of conditions, one is met. */
  record Variant(List<List<String>> conditions, Program change) {}

  Operands operands() {
    return operands == null ? Operands.PATHS : operands;
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether the option, spelt in full, is listed and does only what its sense says. */
  boolean knows(String option) {
    return flags.contains(option) || (options.containsKey(option) && !unsafe.contains(option));
  }

  /** Takes over those of another's options that pass a test. */
  void adopt(Program other, Predicate<String> wanted) {
    other.options.forEach(
        (option, sense) -> {
          if (wanted.test(option)) {
            options.put(option, sense);
          }
        });
    other.unsafe.stream().filter(wanted).forEach(unsafe::add);
    other.flags.stream().filter(wanted).forEach(flags::add);
    other.optional.stream().filter(wanted).forEach(optional::add);
  }
}
