package dev.toolgate.access;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;

/** Limits how often each network address may do something that needs no credential, per replica. */
public final class AddressLimit {
  private static final Duration PERIOD = Duration.ofMinutes(1);

  private final LoadingCache<String, Bucket> buckets;

  public AddressLimit(int perMinute, TimeMeter time) {
    buckets =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .build(
                address ->
                    Bucket.builder()
                        .withCustomTimePrecision(time)
                        .addLimit(
                            limit -> limit.capacity(perMinute).refillGreedy(perMinute, PERIOD))
                        .build());
  }

  public boolean admits(String address) {
    return buckets.get(address).tryConsume(1);
  }
}
