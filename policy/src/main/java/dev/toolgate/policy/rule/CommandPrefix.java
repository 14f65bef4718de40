package dev.toolgate.policy.rule;

import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.program.Launchers;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The leading words by which a command is remembered. They match as an {@code allow} rule that ends
 * in a star.
 */
public record CommandPrefix(List<String> words) {
  private static final int LONGEST = 500;

  /**
   * Reads words that are quoted as a shell's are.
   *
   * @throws IllegalArgumentException with the end of a sentence about the text
   */
  public static CommandPrefix parse(String text) {
    List<String> words = text.length() > LONGEST ? null : Rules.words(text.strip());
    if (words == null || words.stream().anyMatch(Marks::hasAny)) {
      throw new IllegalArgumentException(
          "must be the first words of one command, such as npm test, with no star, operator or variable");
    }
    return new CommandPrefix(List.copyOf(words));
  }

  /**
   * The words that name what a part does, such as {@code npm test}, if it could be remembered by
   * them.
   */
  public static Optional<CommandPrefix> of(Part part) {
    List<String> words = fromProgram(part);
    int least = words.size() > 1 && words.get(1).matches("[a-z][\\w:-]*") ? 2 : 1;
    return IntStream.rangeClosed(least, Math.min(words.size(), 4))
        .mapToObj(size -> new CommandPrefix(words.subList(0, size)))
        .filter(prefix -> !prefix.isOpenEnded())
        .findFirst();
  }

  /** A part's words from its program on. */
  public static List<String> fromProgram(Part part) {
    return part.words().stream()
        .dropWhile(word -> word.role() == WordRole.ASSIGNMENT)
        .map(Part.Term::text)
        .toList();
  }

  /** Whether it is a bare interpreter or wrapper, so that it would cover any code at all. */
  public boolean isOpenEnded() {
    return Launchers.leaveOpen(words);
  }

  public boolean begins(Part part) {
    return Stream.of(part.words().stream().map(Part.Term::text).toList(), fromProgram(part))
        .anyMatch(all -> all.size() >= words.size() && all.subList(0, words.size()).equals(words));
  }

  /** The {@code match} of the rule that means the same. */
  public String pattern() {
    return this + " *";
  }

  /** What {@link #parse} reads back. */
  @Override
  public String toString() {
    return words.stream()
        .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : Words.singleQuoted(word))
        .collect(Collectors.joining(" "));
  }
}
