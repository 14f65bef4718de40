package dev.toolgate.admission;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one owner's tasks in order, one at a time, on the shared worker threads. After each turn the
 * lane goes to the back of their queue, so a long lane delays no other.
 */
public final class Lane implements Executor {
  private static final ThreadLocal<@Nullable Lane> CURRENT = new ThreadLocal<>();

  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Executor workers;
  private final TimeShare share;
  private final int weight;
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private boolean scheduled;

  Lane(Executor workers, TimeShare share, int weight) {
    this.weight = weight;
    this.share = share;
    this.workers = workers;
  }

  /** Whether this thread is running a task of some lane. */
  public static boolean isCurrent() {
    return CURRENT.get() != null;
  }

  /** The lane whose task this thread is running, or else the given executor. */
  public static Executor currentOr(Executor other) {
    Lane lane = CURRENT.get();
    return lane == null ? other : lane;
  }

  @Override
  public void execute(Runnable task) {
    synchronized (this) {
      tasks.add(task);
      if (scheduled) {
        return;
      }
      scheduled = true;
    }
    schedule();
  }

  private void schedule() {
    long rest = share.rest();
    (rest == 0 ? workers : CompletableFuture.delayedExecutor(rest, TimeUnit.NANOSECONDS, workers))
        .execute(this::runOne);
  }

  private void runOne() {
    CURRENT.set(this);

    try {
      share.run(weight, this::runForATurn);
    } finally {
      CURRENT.set(null);

      if (hasMore()) {
        schedule();
      }
    }
  }

  /** Short tasks share a turn, since a change of thread would cost more than each of them. */
  private void runForATurn() {
    long start = share.now();
    for (Runnable task = take();
        task != null;
        task = share.now() - start < TURN_NANOS ? take() : null) {
      task.run();
    }
  }

  private synchronized @Nullable Runnable take() {
    return tasks.poll();
  }

  private synchronized boolean hasMore() {
    scheduled = !tasks.isEmpty();
    return scheduled;
  }
}
