package dev.toolgate.admission;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One owner's share of processor time. An owner that is over its share rests between tasks, but
 * only while a lighter one of its kind is at work, and it may always use a little more than that
 * one does. So a lone client, or several busy ones, still get the whole machine.
 */
final class TimeShare {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final long TOLERATED = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long RECENT = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_REST = TimeUnit.SECONDS.toNanos(1);

  private static final double LEAD = 1.25;

  private final Peers peers;

  /** When the time that it has used will have been earned. */
  private volatile long earnedAt;

  /** The cores that it had used of late, and when. */
  private volatile double load;

  private volatile long loadAt;

  /** The connections, or the servers. */
  static final class Peers {
    private final double cores;
    private final LongSupplier nanos;
    private volatile @Nullable TimeShare lightest;
    private volatile long lightestAt;

    /** Each of them has a share of so many cores. */
    Peers(double cores, LongSupplier nanos) {
      this.cores = cores;
      this.nanos = nanos;
    }
  }

  TimeShare(Peers peers) {
    this.peers = peers;
    earnedAt = now();
    loadAt = earnedAt;
  }

  long now() {
    return peers.nanos.getAsLong();
  }

  /** Notes that the owner has sent a message. */
  void active() {
    long now = now();
    TimeShare other = lighter(now);
    if (other == null || load(now) <= other.load(now)) {
      peers.lightest = this;
      peers.lightestAt = now;
    }
  }

  /** Runs the task, and charges its processor time, so many times over. */
  void run(int weight, Runnable task) {
    long start = THREADS.getCurrentThreadCpuTime();
    try {
      task.run();
    } finally {
      spend(weight, THREADS.getCurrentThreadCpuTime() - start);
    }
  }

  /** Charges a task that has just ended. */
  synchronized void spend(int weight, long nanos) {
    long now = now();
    load = load(now) + (double) weight * nanos / RECENT;
    loadAt = now;
    TimeShare other = lighter(now);
    double cores = other == null ? peers.cores : Math.max(peers.cores, LEAD * other.load(now));
    long debt = Math.max(0, earnedAt - (now - nanos)) + (long) (weight * nanos / cores) - nanos;
    earnedAt = now + Math.min(debt, other == null ? TOLERATED : TOLERATED + LONGEST_REST);
  }

  /** The nanoseconds to wait before the next task. */
  long rest() {
    long now = now();
    return lighter(now) == null ? 0 : Math.max(0, earnedAt - now - TOLERATED);
  }

  /** The lightest owner at work, unless it is this one. */
  private @Nullable TimeShare lighter(long now) {
    TimeShare lightest = peers.lightest;
    return lightest != this && now - peers.lightestAt < RECENT ? lightest : null;
  }

  private double load(long now) {
    return load * Math.exp((double) (loadAt - now) / RECENT);
  }
}
