package dev.toolgate.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The model that reviews calls.
 *
 * @param provider {@code rules} (no model), {@code openai} or {@code anthropic}
 */
public record GuardianConfig(
    String provider,
    @Nullable String baseUrl,
    @Nullable String model,
    @Nullable String apiKey,
    Duration timeout) {

  @Override
  public String toString() {
    return "guardian " + provider;
  }
}
