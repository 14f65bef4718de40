package dev.toolgate.guardian;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Lets a bounded number of tasks run at once, and a bounded number wait without a thread. */
final class ConcurrencyLimit {
  private final int maxWaiting;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int free;

  ConcurrencyLimit(int atOnce, int maxWaiting) {
    this.free = atOnce;
    this.maxWaiting = maxWaiting;
  }

  /**
   * Starts the task now or later, or returns false if the queue is full. The task gives up its
   * slot, or its place in the queue, when {@code done} completes.
   */
  boolean offer(Runnable start, CompletableFuture<?> done) {
    boolean now;
    synchronized (this) {
      now = free > 0;
      if (now) {
        free--;
      } else if (waiting.size() < maxWaiting) {
        waiting.add(start);
      } else {
        return false;
      }
    }
    var unused = done.whenComplete((result, error) -> leave(start));
    if (now) {
      start.run();
    }
    return true;
  }

  private void leave(Runnable task) {
    Runnable next;
    synchronized (this) {
      if (waiting.remove(task)) {
        return;
      }
      next = waiting.poll();
      if (next == null) {
        free++;
        return;
      }
    }
    next.run();
  }
}
