package dev.toolgate.gate.authorize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.json.Json;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TimeMeter;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Counts each connection's calls against its policy's {@code rateLimit}: first in this process,
 * which keeps a flood away from the database, and then over all replicas.
 */
@Singleton
final class RateLimits {
  private final Map<String, Meter> meters = new ConcurrentHashMap<>();
  private final Audit audit;
  private final TimeMeter time;
  private final SharedMeters shared;

  private record Meter(PolicyConfig.RateLimit limit, Bucket calls, Bucket results) {}

  RateLimits(Audit audit, Connections connections, TimeMeter time, SharedMeters shared) {
    this.shared = shared;
    this.audit = audit;
    this.time = time;
    connections.listen(
        () -> meters.keySet().removeIf(identity -> connections.byIdentity(identity) == null));
  }

  /** Counts a call of the tool or method and is empty, or else refuses it. */
  Mono<Refusal> take(Connection connection, String label) {
    PolicyConfig.RateLimit limit = connection.policy().rateLimit();
    if (limit == null) {
      return Mono.empty();
    }
    Bucket calls = meter(connection, limit).calls();
    ConsumptionProbe probe = calls.tryConsumeAndReturnRemaining(1);
    Mono<Duration> wait =
        probe.isConsumed()
            ? shared.take(connection, limit).doOnNext(refused -> calls.addTokens(1))
            : Mono.just(Duration.ofNanos(probe.getNanosToWaitForRefill()));
    return wait.map(left -> refuse(connection, label, "rateLimit", reason(limit), left));
  }

  /**
   * The same for a result that a hook reports. Results have a count of their own, since another
   * replica may have counted their calls already.
   */
  @Nullable Refusal takeResult(Connection connection, String label) {
    PolicyConfig.RateLimit limit = connection.policy().rateLimit();
    if (limit == null || meter(connection, limit).results().tryConsume(1)) {
      return null;
    }
    record(connection, label, "rateLimit", reason(limit));
    return Refusal.withheld("rateLimit", reason(limit));
  }

  /** For a call that opened a request for approval, since its approved repeat is counted. */
  Mono<Void> giveBack(Connection connection) {
    Meter meter = meters.get(connection.identity());
    if (meter == null) {
      return Mono.empty();
    }
    meter.calls().addTokens(1);
    return shared.giveBack(connection, meter.limit());
  }

  Refusal refuse(Connection connection, String label, String rule, String reason, Duration wait) {
    record(connection, label, rule, reason);
    return Refusal.rateLimited(reason, wait);
  }

  /** The record has no arguments, since only judging a command shows which words are passwords. */
  private void record(Connection connection, String label, String rule, String reason) {
    ObjectNode detail =
        Json.object().put("rule", rule).put("reason", reason).put("user", connection.user());
    audit.noteFirst(new Event(Event.Type.RATE_LIMITED, connection.name(), label, null, detail));
  }

  private static String reason(PolicyConfig.RateLimit limit) {
    return "The policy's rateLimit is "
        + limit.amount()
        + " requests in "
        + limit.period().toSeconds()
        + " s.";
  }

  private Meter meter(Connection connection, PolicyConfig.RateLimit limit) {
    return meters.compute(
        connection.identity(),
        (identity, known) ->
            known != null && known.limit().equals(limit)
                ? known
                : new Meter(limit, bucket(limit), bucket(limit)));
  }

  private Bucket bucket(PolicyConfig.RateLimit limit) {
    return Bucket.builder()
        .withCustomTimePrecision(time)
        .addLimit(
            bandwidth ->
                bandwidth.capacity(limit.amount()).refillGreedy(limit.amount(), limit.period()))
        .build();
  }
}
