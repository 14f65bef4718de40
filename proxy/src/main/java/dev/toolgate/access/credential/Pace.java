package dev.toolgate.access.credential;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Limits how often each network address may do something that needs no credential, per replica. */
public final class Pace {
  private static final Duration PERIOD = Duration.ofMinutes(1);

  private final LoadingCache<String, Bucket> buckets;

  public Pace(int perMinute, Clock clock) {
    TimeMeter meter =
        new TimeMeter() {
          @Override
          public long currentTimeNanos() {
            return TimeUnit.MILLISECONDS.toNanos(clock.millis());
          }

          @Override
          public boolean isWallClockBased() {
            return true;
          }
        };
    buckets =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .build(
                address ->
                    Bucket.builder()
                        .withCustomTimePrecision(meter)
                        .addLimit(
                            limit -> limit.capacity(perMinute).refillGreedy(perMinute, PERIOD))
                        .build());
  }

  public boolean admits(String address) {
    return buckets.get(address).tryConsume(1);
  }
}
