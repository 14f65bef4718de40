package dev.toolgate.telemetry;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What this process counts, for Prometheus. No label's value comes from an agent or a server. */
@Singleton
public final class Metrics {
  private static final Duration[] BUCKETS =
      Stream.of(1, 5, 25, 100, 500, 2500, 10_000, 60_000)
          .map(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Verdict, Counter> verdicts = new ConcurrentHashMap<>();
  private final Map<String, Timer> latencies = new ConcurrentHashMap<>();

  private record Verdict(String stage, String verdict) {}

  /** Counts what a stage made of a request. */
  public void verdict(String stage, String verdict) {
    verdicts
        .computeIfAbsent(
            new Verdict(stage, verdict),
            key ->
                Counter.builder("toolgate.verdicts")
                    .description("Requests, by the stage that settled them and how")
                    .tags("stage", stage, "verdict", verdict)
                    .register(registry))
        .increment();
  }

  public void answered(String server, long nanos) {
    latencies
        .computeIfAbsent(
            server,
            key ->
                Timer.builder("toolgate.upstream.latency")
                    .description("From sending a request to its outcome")
                    .tag("server", server)
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry))
        .record(nanos, TimeUnit.NANOSECONDS);
  }

  public MeterRegistry registry() {
    return registry;
  }

  public String scrape() {
    return registry.scrape();
  }
}
