package dev.toolgate.guardian;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Which model reviews calls.
 *
 * @param provider {@code rules}, {@code openai} or {@code anthropic}
 * @param effort how hard the model is to reason, in the provider's own words
 * @param timeout for one review in all: queueing, every attempt and the waits between them
 */
public record ProviderSettings(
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
