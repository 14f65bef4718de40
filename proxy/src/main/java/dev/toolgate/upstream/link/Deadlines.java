package dev.toolgate.upstream.link;

import dev.toolgate.concurrent.Threads;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Coarse timers that take no lock to set or cancel, since every call has one. */
public final class Deadlines {
  private static final Timer WHEEL =
      new HashedWheelTimer(Threads.daemon("deadlines"), 50, TimeUnit.MILLISECONDS);

  private Deadlines() {}

  /** The action must not block. */
  public static Timeout after(Duration delay, Runnable action) {
    return WHEEL.newTimeout(timeout -> action.run(), delay.toNanos(), TimeUnit.NANOSECONDS);
  }
}
