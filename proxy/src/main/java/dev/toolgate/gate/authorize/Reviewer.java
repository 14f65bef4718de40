package dev.toolgate.gate.authorize;

import dev.toolgate.config.GuardianConfig;
import dev.toolgate.guardian.Guardian;
import dev.toolgate.guardian.ProviderSettings;
import dev.toolgate.settings.Settings;
import io.micronaut.http.client.DefaultHttpClientConfiguration;
import io.micronaut.http.client.RawHttpClient;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The guardian that the configuration names now. Its HTTP client is made when first needed. */
@Singleton
final class Reviewer implements AutoCloseable {
  private final Settings settings;
  private final Clock clock;
  private volatile Current current;
  private @Nullable RawHttpClient http;

  private record Current(GuardianConfig config, Guardian guardian) {}

  Reviewer(Settings settings, Clock clock) {
    this.settings = settings;
    this.clock = clock;
    current = make(settings.current().guardian());
    settings.listen(
        config -> {
          if (!config.guardian().equals(current.config())) {
            current.guardian().close();
            current = make(config.guardian());
          }
        });
  }

  Guardian guardian() {
    return current.guardian();
  }

  private Current make(GuardianConfig config) {
    var provider =
        new ProviderSettings(
            config.provider(),
            config.baseUrl(),
            config.model(),
            config.apiKey(),
            config.effort(),
            config.timeout());
    return new Current(config, Guardian.create(provider, this::http, clock));
  }

  private synchronized RawHttpClient http() {
    if (http == null) {
      DefaultHttpClientConfiguration config = new DefaultHttpClientConfiguration();
      config.setReadTimeout(settings.current().guardian().timeout().plusMinutes(10));
      config.setFollowRedirects(false);
      config.setNumOfThreads(1);
      config.setShutdownQuietPeriod(Duration.ZERO);
      http = RawHttpClient.create(null, config);
    }
    return http;
  }

  @PreDestroy
  @Override
  public synchronized void close() throws IOException {
    if (http != null) {
      http.close();
    }
  }
}
