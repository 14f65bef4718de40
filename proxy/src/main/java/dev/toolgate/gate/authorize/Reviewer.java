package dev.toolgate.gate.authorize;

import dev.toolgate.guardian.Guardian;
import dev.toolgate.outbound.OutboundHttp;
import dev.toolgate.policy.model.GuardianConfig;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.time.Clock;

/** The guardian that the configuration names now. */
@Singleton
final class Reviewer {
  private final OutboundHttp http;
  private final Clock clock;
  private volatile Current current;

  private record Current(GuardianConfig config, Guardian guardian) {}

  Reviewer(Settings settings, OutboundHttp http, Clock clock) {
    this.http = http;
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

    return new Current(
        config, Guardian.create(config, () -> http.raw(Guardian.LONGEST_REPLY + 1), clock));
  }
}
