package dev.toolgate.policy.program;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One command's words, as its program would read them. */
public final class Usage {
  private final List<String> words;
  private final int start;

  /** As given, without their values; a cluster's letters come one by one. */
  private final List<String> options = new ArrayList<>();

  private final List<Integer> operands = new ArrayList<>();
  private final List<Slot> slots = new ArrayList<>();
  private final List<String> path = new ArrayList<>(1);
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private Program program;
  private int afterPath;
  private int restAt = -1;
  private Sense rest = Sense.DATA;
  private final int looseAt;
  private boolean unlisted;

  /** Whether a word that is not known may be an option, or may meet a condition. */
  private boolean uncertain;

  /**
   * Reads the words after {@code start}, where the program's own is.
   *
   * @param looseAt the first word that may turn out to be several, and any of them an option
   */
  public Usage(Program described, List<String> words, int start, int looseAt) {
    this.words = words;
    this.start = start;
    this.looseAt = looseAt;
    program = described;
    afterPath = start + 1;
    scan();
    settle();
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** The program, or the subcommand that the words name. */
  Program program() {
    return program;
  }

  public boolean isDescribed() {
    return program != Program.UNKNOWN;
  }

  /** Whether every option that it is given, or may turn out to be given, is listed as harmless. */
  public boolean isKnown() {
    // PowerShell binds a cmdlet's parameters before it computes their values.
    boolean tame = is(Trait.TAME) || (is(Trait.POWERSHELL) && !is(Trait.SHELL));
    return !unlisted && !is(Trait.OPAQUE) && (tame || !uncertain);
  }

  /** For a program whose words are read elsewhere: whether the option is listed as harmless. */
  public boolean knows(String option) {
    return program.knows(option);
  }

  public boolean takesValue(String option) {
    return program.options.containsKey(option);
  }

  public Set<Trait> traits() {
    return traits;
  }

  public List<Slot> slots() {
    return slots;
  }

  public List<String> operands() {
    return Lists.map(operands, words::get);
  }

  /** Where a command or shell text starts that takes all the remaining words; -1 if none does. */
  public int restAt() {
    return restAt;
  }

  /** What a first operand would be. */
  public Sense firstSense() {
    return program.operands().at(0, 1);
  }

  public Sense rest() {
    return rest;
  }

  /** The arguments without the options that stand before a subcommand. */
  public List<String> withoutGlobalOptions() {
    List<String> kept = new ArrayList<>(path);
    int from = !program.subcommands.isEmpty() && !operands.isEmpty() ? operands.get(0) : afterPath;
    kept.addAll(words.subList(from, words.size()));
    return kept;
  }

  /** Whether an option, or a word such as cargo's {@code +nightly}, stands before an operand. */
  public boolean hasInnerOptions() {
    return !operands.isEmpty()
        && (operands.get(operands.size() - 1) > start + path.size() + operands.size()
            || words.get(operands.get(0)).startsWith("+"));
  }

  /**
   * The arguments without any option that stands before an operand.
   *
   * @param valued whether an option that is not described takes the next word as its value
   */
  public List<String> withoutInnerOptions(boolean valued) {
    List<String> kept = new ArrayList<>(path);
    int from = afterPath;
    for (int index : operands) {
      String word = words.get(index);
      String before = words.get(index - 1);
      boolean value = valued && before.startsWith("-") && before.indexOf('=') < 0;
      if (!value && !(kept.isEmpty() && word.startsWith("+"))) {
        kept.add(word);
        from = index + 1;
      }
    }
    kept.addAll(words.subList(from, words.size()));
    return kept;
  }

  /** Whether the word that would name the subcommand is not known. */
  public boolean subcommandUnknown() {
    return !program.subcommands.isEmpty()
        && path.isEmpty()
        && !operands.isEmpty()
        && Marks.hasAny(words.get(operands.get(0)));
  }

  private void scan() {
    boolean ended = program.is(Trait.PLAIN);
    for (int i = start + 1; i < words.size() && restAt < 0; i++) {
      String word = words.get(i);
      uncertain |= !ended && (i >= looseAt || word.startsWith(Marks.UNKNOWN) || startsWild(word));
      // PowerShell takes `@name` for a table of parameters.
      unlisted |= program.is(Trait.POWERSHELL) && word.startsWith("@");
      if (!ended && word.equals("--") && !program.options.containsKey(word)) {
        options.add(word);
        ended = true;
      } else if (!ended && (isOption(word) || (i == start + 1 && program.is(Trait.BUNDLED)))) {
        i = option(i, word);
        uncertain |= restAt < 0 && (i >= looseAt || startsWild(words.get(i)));
      } else if (!descend(i, word)) {
        Sense sense = program.operands().at(operands.size(), Integer.MAX_VALUE);
        if (sense.takesRest()) {
          takeRest(i, sense);
        } else {
          operands.add(i);
          ended |= program.is(Trait.ORDERED);
        }
      }
    }
  }

  /** Whether a file's name, which may start with a hyphen, takes the word's place. */
  private static boolean startsWild(String word) {
    return !word.isEmpty() && Marks.hasGlob(word.substring(0, 1));
  }

  private boolean descend(int index, String word) {
    Program child =
        operands.isEmpty()
            ? program.subcommands.get(program.is(Trait.CMD) ? Words.lower(word) : word)
            : null;
    if (child != null) {
      program = child;
      path.add(word);
      afterPath = index + 1;
    }
    return child != null;
  }

  private void takeRest(int index, Sense sense) {
    restAt = index;
    rest = sense;
  }

  private boolean isOption(String word) {
    if (word.length() < 2) {
      return word.equals("-") && program.is(Trait.WRAPS) && !program.is(Trait.SHELL);
    }
    char sign = word.charAt(0);
    if (sign == '/' && isPowerShell()) {
      return word.matches("/[a-zA-Z]+");
    }
    if (sign == '/') {
      // A switch is short, or has its value after a colon; a path with forward slashes is neither.
      return program.is(Trait.CMD)
          && (program.knows(Words.lower(word))
              || word.matches("(?s)(/+[-\\w?]{1,2})+|/\\w+:.*|/(?i:mir|purge|move|all|c.*)"));
    }
    return sign == '-' || (sign == '+' && program.is(Trait.SHELL));
  }

  /** The program itself takes /enc for -enc, which its cmdlets do not. */
  private boolean isPowerShell() {
    return program.is(Trait.POWERSHELL) && program.is(Trait.SHELL);
  }

  /** Gives the index of the last word that the option takes. */
  private int option(int index, String given) {
    String word = isPowerShell() ? "-" + given.substring(1) : given;
    boolean windows = program.is(Trait.POWERSHELL) || program.is(Trait.CMD);
    if (windows
        && word.startsWith("/")
        && word.indexOf(':') < 0
        && word.indexOf('/', 2) > 0
        && word.length() < 16) {
      for (String name : Words.split(Words.lower(word), '/')) {
        options.add("/" + name);
        unlisted |= !program.knows("/" + name);
      }
      return index;
    }
    if (windows
        || word.startsWith("--")
        || program.is(Trait.LONG)
        || program.options.containsKey(word)) {
      int split = word.indexOf(windows ? ':' : '=');
      String name = split < 0 ? word : word.substring(0, split);
      return valued(
          index, windows ? Words.lower(name) : name, split < 0 ? null : word.substring(split + 1));
    }
    boolean bare = !word.startsWith("-") && !word.startsWith("+");
    if (!isDescribed() && (word.indexOf('/') > 0 || word.indexOf('=') > 0)) {
      return valued(index, word.substring(0, 2), word.substring(2));
    }
    int last = index;
    for (int at = bare ? 0 : 1; at < word.length(); at++) {
      String name = (word.charAt(0) == '+' ? "+" : "-") + word.charAt(at);
      boolean takes = program.options.containsKey(name) || program.optional.contains(name);
      if (!bare && at + 1 < word.length() && takes) {
        return valued(last, name, word.substring(at + 1));
      }
      last = valued(last, name, null);
    }
    return last;
  }

  private int valued(int index, String given, @Nullable String attached) {
    String name = given;
    unlisted |= !isListed(given);
    if (!program.options.containsKey(name)
        && !program.flags.contains(name)
        && (given.length() > 2 || program.is(Trait.POWERSHELL))) {
      // Without a value it may be a flag, which must not take the next word out of sight.
      boolean any = attached != null || program.is(Trait.POWERSHELL);
      for (Map.Entry<String, Sense> known : program.options.entrySet()) {
        if (abbreviates(given, known.getKey()) && (any || known.getValue().acts())) {
          name = known.getKey();
          break;
        }
      }
    }
    options.add(name);
    Sense sense = program.options.get(name);
    if (attached != null) {
      boolean data = program.operands().more() == Sense.DATA || program.flags.contains(name);
      slots.add(
          new Slot(
              index,
              name,
              attached,
              sense == null
                  ? (data ? Sense.DATA : Sense.PATH)
                  : sense.takesRest() ? Sense.SCRIPT : sense));
      return index;
    }
    int at = index + (program.named.contains(name) ? 2 : 1);
    if (sense == null || at >= words.size()) {
      return index;
    }
    if (sense.takesRest()) {
      takeRest(at, sense);
      return at;
    }
    do {
      slots.add(new Slot(at, name, words.get(at), sense));
    } while (++at < words.size() && program.many.contains(name) && !isOption(words.get(at)));
    return at - 1;
  }

  /** Only PowerShell's abbreviations count, and only those that no unsafe option starts with. */
  private boolean isListed(String given) {
    return program.knows(given)
        || (program.is(Trait.POWERSHELL)
            && program.unsafe.stream().noneMatch(option -> abbreviates(given, option))
            && Stream.concat(program.flags.stream(), program.options.keySet().stream())
                .anyMatch(option -> abbreviates(given, option)));
  }

  private boolean abbreviates(String given, String known) {
    return known.startsWith(given)
        && (program.is(Trait.POWERSHELL)
            ? given.length() > 1
            : given.startsWith("--") && given.length() > 2);
  }

  private void settle() {
    boolean asks = onlyAsks();
    unlisted &= !asks;
    traits.addAll(asks ? Set.of(Trait.READS) : program.traits);
    List<Slot> implied = new ArrayList<>(program.implied);
    Program.Operands senses = program.operands();
    for (Program.Variant variant : program.variants) {
      if (holds(variant)) {
        Program change = variant.change();
        traits.addAll(change.traits);
        traits.removeAll(change.without);
        implied.addAll(change.implied);
        senses = change.operands == null ? senses : change.operands;
        slots.replaceAll(
            slot ->
                new Slot(
                    slot.index(),
                    slot.option(),
                    slot.value(),
                    change.options.getOrDefault(slot.option(), slot.sense())));
      }
    }
    // As in `command -v ls`, whose operand is no command after all.
    while (restAt >= 0 && !senses.equals(program.operands()) && restAt < words.size()) {
      operands.add(restAt++);
    }
    restAt = restAt < words.size() ? restAt : -1;
    for (int i = 0; i < operands.size(); i++) {
      Slot slot = operand(operands.get(i), senses.at(i, operands.size()));
      slots.add(slot);
      // As in `uniq ./*`, which writes to the second file that it is given.
      uncertain |=
          mayBeSeveral(slot.index())
              && slot.sense() == Sense.READ
              && senses.at(i + 1, Integer.MAX_VALUE) == Sense.WRITE;
      unlisted |= is(Trait.CMD) && slot.sense() == Sense.DATA && slot.value().startsWith("/");
    }
    if (is(Trait.HERE) && slots.stream().noneMatch(this::isSubject)) {
      implied.add(new Slot(-1, null, ".", Sense.READ));
    }
    slots.addAll(implied);
  }

  private boolean mayBeSeveral(int index) {
    return index >= looseAt || Marks.hasGlob(words.get(index));
  }

  /** Whether a described program is asked for its version or its help, and nothing else. */
  private boolean onlyAsks() {
    if (words.size() != start + 2 || !isDescribed()) {
      return false;
    }
    String word = words.get(start + 1);
    return options.contains(word)
        && (word.equals("--version") || word.equals("--help") || word.equals("-version"));
  }

  /** Whether it is a path to work on, which a cmdlet may also get through {@code -Path}. */
  private boolean isSubject(Slot slot) {
    return (slot.sense() == Sense.READ || slot.sense() == Sense.LIST || slot.sense() == Sense.PROBE)
        && (slot.option() == null || is(Trait.POWERSHELL));
  }

  private Slot operand(int index, Sense sense) {
    String word = words.get(index);
    if (sense != Sense.KEYED) {
      return new Slot(index, null, word, sense);
    }
    int value = word.indexOf('=') + 1;
    return new Slot(
        index,
        null,
        word.substring(value),
        program.options.getOrDefault(word.substring(0, value), Sense.DATA));
  }

  private boolean holds(Program.Variant variant) {
    for (List<String> group : variant.conditions()) {
      boolean negated = group.get(0).equals("no");
      boolean any = false;
      for (int i = negated ? 1 : 0; i < group.size() && !any; i++) {
        any = meets(group.get(i));
      }
      if (any == negated) {
        return false;
      }
    }
    return true;
  }

  private boolean meets(String condition) {
    if (condition.charAt(0) == '#') {
      boolean enough = operands.size() >= Integer.parseInt(condition.substring(1));
      uncertain |= !enough && operands.stream().anyMatch(this::mayBeSeveral);
      return enough;
    }
    int sign = condition.indexOf(condition.charAt(0) == '-' ? '=' : '@');
    if (sign >= 0) {
      boolean negated = sign > 0 && condition.charAt(sign - 1) == '!';
      List<String> patterns = List.of(Wildcard.stars(condition.substring(sign + 1)).split("\\|"));
      for (String value : subjects(condition.substring(0, negated ? sign - 1 : sign))) {
        if (Wildcard.matchesAny(patterns, Words.lower(Marks.unglob(value))) != negated) {
          return true;
        }
        uncertain |=
            value.contains(Marks.UNKNOWN) || (Marks.hasGlob(value) && !value.contains("/"));
      }
      return false;
    }
    for (String option : options) {
      if (option.equals(condition)
          || (abbreviates(option, condition)
              && !program.options.containsKey(option)
              && !program.flags.contains(option))) {
        return true;
      }
    }
    return false;
  }

  /** What a condition's pattern is held against: an option's values, one operand, or all. */
  private List<String> subjects(String which) {
    if (which.startsWith("-")) {
      return slots.stream().filter(slot -> which.equals(slot.option())).map(Slot::value).toList();
    }
    if (which.isEmpty()) {
      return operands();
    }
    int nth = Integer.parseInt(which);
    return nth > operands.size() ? List.of() : List.of(words.get(operands.get(nth - 1)));
  }
}
