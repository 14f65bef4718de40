package dev.toolgate.approval;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.policy.text.Words;
import dev.toolgate.problem.Problem;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How long a yes is remembered. */
public enum Remember {
  ONCE,
  SESSION,
  ALWAYS;

  /** Reads a request's word for it; none means once. */
  public static Remember of(@Nullable String word) {
    return Words.find(Remember.class, requireNonNullElse(word, "once"))
        .orElseThrow(() -> Problem.invalid("remember must be once, session or always."));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
