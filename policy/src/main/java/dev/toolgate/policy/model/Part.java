package dev.toolgate.policy.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One simple command, and how it was judged.
 *
 * @param rule what decided it, or null if nothing did and the mode will
 * @param reason why; without a rule, why the part needs none, if that is so
 * @param place where that rule stands in the configuration, if it is one of the policy's own
 */
public record Part(
    List<Term> words,
    Verdict verdict,
    @Nullable String rule,
    @Nullable String reason,
    @Nullable String place) {

  /**
   * A word after quotes are resolved, and what it means.
   *
   * @param known false if part of its value is known only when the command runs
   */
  public record Term(String text, WordRole role, boolean known) {}

  /** The words, joined by spaces. */
  public String text() {
    return String.join(" ", words.stream().map(Term::text).toList());
  }
}
