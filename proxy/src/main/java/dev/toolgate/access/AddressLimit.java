package dev.toolgate.access;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.toolgate.access.credential.ClockMeter;
import io.github.bucket4j.Bucket;
import java.time.Clock;
import java.time.Duration;

/** Limits how often each network address may do something that needs no credential, per replica. */
public final class AddressLimit {
  private static final Duration PERIOD = Duration.ofMinutes(1);

  private final LoadingCache<String, Bucket> buckets;

  public AddressLimit(int perMinute, Clock clock) {
    buckets =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .build(
                address ->
                    Bucket.builder()
                        .withCustomTimePrecision(new ClockMeter(clock))
                        .addLimit(
                            limit -> limit.capacity(perMinute).refillGreedy(perMinute, PERIOD))
                        .build());
  }

  public boolean admits(String address) {
    return buckets.get(address).tryConsume(1);
  }
}
