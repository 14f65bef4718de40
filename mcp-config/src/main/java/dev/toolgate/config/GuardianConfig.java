package dev.toolgate.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The model that reviews calls.
 *
 * @param provider {@code rules} (no model), {@code openai} or {@code anthropic}
 * @param effort how hard the model is to reason; null leaves it to the model
 */
public record GuardianConfig(
    String provider,
    @Nullable String baseUrl,
    @Nullable String model,
    @Nullable String apiKey,
    @Nullable String effort,
    Duration timeout) {

  @Override
  public String toString() {
    return "guardian " + provider;
  }
}
