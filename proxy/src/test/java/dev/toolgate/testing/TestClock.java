package dev.toolgate.testing;

import static org.awaitility.Awaitility.await;

import io.github.bucket4j.TimeMeter;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.core.ConditionFactory;

/** Real time, plus whatever a test has skipped. It serves as the monotonic clock too. */
public final class TestClock extends Clock implements TimeMeter {
  private final AtomicLong skipped = new AtomicLong();
  private final AtomicLong setBack = new AtomicLong();

  /** Waits in real time for what another thread or process is about to do. */
  public static ConditionFactory soon() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(30));
  }

  public void advance(Duration duration) {
    skipped.addAndGet(duration.toMillis());
  }

  /** Steps the time of day back, which takes no time. */
  public void setBack(Duration duration) {
    setBack.addAndGet(duration.toMillis());
  }

  @Override
  public long currentTimeNanos() {
    return System.nanoTime() + skipped.get() * 1_000_000;
  }

  @Override
  public boolean isWallClockBased() {
    return false;
  }

  @Override
  public Instant instant() {
    return Instant.now().plusMillis(skipped.get() - setBack.get());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
