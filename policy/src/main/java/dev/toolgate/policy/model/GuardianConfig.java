package dev.toolgate.policy.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The model that reviews calls.
 *
 * @param provider {@code rules} (no model), {@code openai} or {@code anthropic}
 * @param effort how hard the model is to reason; null leaves it to the model
 * @param timeout for one review in all: queueing, every attempt and the waits between them
 */
public record GuardianConfig(
    String provider,
    @Nullable String baseUrl,
    @Nullable String model,
    @Nullable String apiKey,
    @Nullable String effort,
    Duration timeout) {

  /** Leaves out the key, and the URL, which may hold a password. */
  @Override
  public String toString() {
    return model == null ? provider : provider + " (" + model + ")";
  }
}
