package dev.toolgate.gate.authorize;

import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.access.credential.ClockMeter;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallRecords;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.json.Json;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TimeMeter;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts each connection's upstream requests against its policy's {@code rateLimit}, in this
 * process.
 */
@Singleton
final class RateLimits {
  private final Map<String, Meter> meters = new ConcurrentHashMap<>();
  private final Audit audit;
  private final TimeMeter time;

  private record Meter(PolicyConfig.RateLimit limit, Bucket bucket) {}

  RateLimits(Audit audit, Connections connections, Clock clock) {
    this.audit = audit;
    time = new ClockMeter(clock);
    connections.listen(
        () -> meters.keySet().removeIf(identity -> connections.byIdentity(identity) == null));
  }

  /** Counts the call, or else refuses it. */
  Optional<Refusal> take(Call call) {
    PolicyConfig.RateLimit limit = call.policy().rateLimit();
    if (limit == null) {
      return Optional.empty();
    }
    Meter meter =
        meters.compute(
            call.connection().identity(),
            (identity, known) ->
                known != null && known.limit().equals(limit) ? known : meter(limit));
    ConsumptionProbe probe = meter.bucket().tryConsumeAndReturnRemaining(1);
    return probe.isConsumed()
        ? Optional.empty()
        : Optional.of(
            refuse(
                call,
                "rateLimit",
                "The policy's rateLimit is "
                    + limit.amount()
                    + " requests in "
                    + limit.period().toSeconds()
                    + " s.",
                Duration.ofNanos(probe.getNanosToWaitForRefill())));
  }

  /** For a call that a later stage stopped, and so never became an upstream request. */
  void giveBack(Connection connection) {
    Meter meter = meters.get(connection.identity());
    if (meter != null) {
      meter.bucket().addTokens(1);
    }
  }

  Refusal refuse(Call call, String rule, String reason, Duration wait) {
    audit.note(
        CallRecords.of(
            Event.Type.RATE_LIMITED, call, Json.object().put("rule", rule).put("reason", reason)));
    return Refusal.rateLimited(reason, wait);
  }

  private Meter meter(PolicyConfig.RateLimit limit) {
    return new Meter(
        limit,
        Bucket.builder()
            .withCustomTimePrecision(time)
            .addLimit(
                bandwidth ->
                    bandwidth.capacity(limit.amount()).refillGreedy(limit.amount(), limit.period()))
            .build());
  }
}
