package dev.toolgate.approval;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.problem.Problem;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How long a yes is remembered. */
public enum Remember {
  ONCE,
  SESSION,
  ALWAYS;

  /** Reads a request's word for it; none means once. */
  public static Remember of(@Nullable String word) {
    return Stream.of(values())
        .filter(each -> each.toString().equals(requireNonNullElse(word, "once")))
        .findFirst()
        .orElseThrow(() -> Problem.invalid("remember must be once, session or always."));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
