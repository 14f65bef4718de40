package dev.toolgate.store;

import dev.toolgate.concurrent.Threads;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs periodic housekeeping, which may block, on two shared threads. A failed round is logged
 * once.
 */
@Singleton
public final class Scheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  private final ScheduledExecutorService timer =
      Executors.newScheduledThreadPool(2, Threads.daemon("scheduler"));

  public void every(Duration period, String what, Runnable task) {
    AtomicBoolean failing = new AtomicBoolean();
    Runnable round =
        () -> {
          try {
            task.run();
            failing.set(false);
          } catch (RuntimeException e) {
            if (!failing.getAndSet(true) && !timer.isShutdown()) {
              LOG.warn("Cannot {}: {}", what, Threads.reason(e));
            }
          }
        };
    timer.scheduleWithFixedDelay(
        round, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  @PreDestroy
  @Override
  public void close() {
    timer.shutdownNow();
  }
}
