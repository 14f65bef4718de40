package dev.toolgate.policy.command;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.program.Usage;
import dev.toolgate.policy.sql.SqlEffects;
import dev.toolgate.policy.text.Marks;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One simple command, and what it would do. */
public final class Invocation {
  private static final int BYTES_OF_ITS_OWN = 700;
  private static final int BYTES_PER_WORD = 150;

  /** Its words once expanded, any assignments first. */
  public final List<String> words;

  /** The index of the program's word, which is the number of words if there is no program. */
  public final int start;

  /** The command that runs this one, if any does. */
  public final @Nullable Invocation parent;

  public final List<Touch> touches = new ArrayList<>();
  public final List<String> urls = new ArrayList<>(0);
  public final Set<Hazard> hazards = EnumSet.noneOf(Hazard.class);

  /** Null if there is no program. */
  public @Nullable Usage usage;

  /** What holds whatever the policy. */
  public @Nullable Finding finding;

  /** Why it cannot be worked out, if it cannot. */
  public @Nullable String obscurity;

  /** What its SQL does, if it is a database's client. */
  public @Nullable SqlEffects sql;

  /** Whether it changes nothing. */
  public boolean onlyReads;

  /** Whether it may print credentials, or reaches a host that it names. */
  public boolean exposes;

  /** Whether it does nothing but read, and change the paths that it is seen to touch. */
  boolean understood;

  /** Whether it, and whatever it runs, may do more than is seen, so that no preset allows them. */
  boolean doubtful;

  /** The first word that may turn out to be several, and any of them an option. */
  int looseAt = Integer.MAX_VALUE;

  /** Whether it does nothing but run other commands, or set variables. */
  public boolean transparent;

  /** Whether it does nothing but run other commands, and perhaps write their output to a file. */
  public boolean wraps;

  /** Whether an earlier command has changed what this one's name would run. */
  public boolean diverted;

  /** The index of the last word that changes what runs, such as {@code PATH=.}; -1 if none does. */
  public int alteredAt = -1;

  /** The words whose values are not known, by index, as they were written. */
  Map<Integer, String> written = Map.of();

  /** Whether one of its words is a path that an empty variable would shorten. */
  boolean mayShortenPath;

  private final @Nullable WordRole[] roles;
  private final List<Part.Term> redirections = new ArrayList<>(0);

  Invocation(List<String> words, int start, @Nullable Invocation parent) {
    this.words = words;
    this.start = start;
    this.parent = parent;
    roles = new WordRole[words.size()];
  }

  public boolean is(Trait trait) {
    return usage != null && usage.is(trait);
  }

  /** Whether it may run code, or do anything else that its words do not show. */
  public boolean doesMoreThanIsSeen() {
    return !understood && !transparent && !wraps;
  }

  /** Whether some of its words, which may name any file, are known only when it runs. */
  public boolean takesUnknownWords() {
    return looseAt <= words.size();
  }

  public boolean changesFiles() {
    for (Touch touch : touches) {
      if (touch.use().changes()) {
        return true;
      }
    }
    return false;
  }

  public List<Part.Term> terms() {
    List<Part.Term> terms = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      WordRole plain = words.get(i).startsWith("-") ? WordRole.OPTION : WordRole.DATA;
      WordRole role =
          i < start
              ? WordRole.ASSIGNMENT
              : i == start ? WordRole.PROGRAM : requireNonNullElse(roles[i], plain);
      terms.add(new Part.Term(shown(i), role, !Marks.hasUnknown(words.get(i))));
    }
    terms.addAll(redirections);
    return terms;
  }

  String shown(int index) {
    return Marks.show(written.getOrDefault(index, words.get(index)));
  }

  /** Roughly the bytes of memory that it keeps, with its {@link #terms}. */
  public long cost() {
    long cost = BYTES_OF_ITS_OWN + (long) BYTES_PER_WORD * (words.size() + redirections.size());
    for (String word : words) {
      cost += word.length();
    }
    for (String word : written.values()) {
      cost += BYTES_PER_WORD + word.length();
    }
    return cost;
  }

  void mark(int index, WordRole role) {
    if (index >= 0 && role != WordRole.DATA) {
      roles[index] = role;
    }
  }

  void redirects(String operator, String target, WordRole role) {
    redirections.add(new Part.Term(operator + Marks.show(target), role, !Marks.hasUnknown(target)));
  }

  void alters(int index) {
    alteredAt = Math.max(alteredAt, index);
  }

  void expose() {
    exposes = true;
    doubtful = true;
  }

  /** Settles a command that has no program, only assignments or redirections. */
  void withoutProgram() {
    understood = !doubtful;
    transparent = understood && !changesFiles();
    onlyReads = transparent;
  }

  void obscure(String why) {
    obscurity = obscurity == null ? why : obscurity;
  }
}
