package dev.toolgate.gate.call;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.toolgate.telemetry.Metrics;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator of requests that got no room, since those have no audit record. */
@Singleton
public final class MemoryRefusals {
  private static final Logger LOG = LoggerFactory.getLogger(MemoryRefusals.class);

  private final Metrics metrics;
  private final Cache<String, Boolean> logged =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).executor(Runnable::run).build();

  MemoryRefusals(Metrics metrics) {
    this.metrics = metrics;
  }

  public void report(String connection, String reason) {
    metrics.verdict("admission", "no_room");
    if (logged.asMap().putIfAbsent(connection, true) == null) {
      LOG.warn("Requests are being refused, since {}", reason);
    }
  }
}
