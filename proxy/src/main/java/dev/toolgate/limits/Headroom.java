package dev.toolgate.limits;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Whether the heap has room for one more large tree. */
public final class Headroom {
  private static final int ATTEMPTS = 20;
  private static final AtomicInteger WAITING = new AtomicInteger();

  private Headroom() {}

  /** Waits a while for earlier results to reach their clients, if those are what fills the heap. */
  public static boolean await(long heapNeeded) {
    if (heapNeeded >= usable()) {
      return false;
    }
    if (fits(heapNeeded) || fitsAfterPause(heapNeeded, 0)) {
      return true;
    }
    WAITING.incrementAndGet();
    try {
      for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
        if (fitsAfterPause(heapNeeded, 100L * attempt)) {
          return true;
        }
      }
      return false;
    } finally {
      WAITING.decrementAndGet();
    }
  }

  /** Whether a result is waiting for room that collecting garbage did not make. */
  public static boolean wanted() {
    return WAITING.get() > 0;
  }

  private static boolean fitsAfterPause(long heapNeeded, long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    System.gc(); // Used memory counts garbage until it is collected.
    return fits(heapNeeded);
  }

  private static boolean fits(long heapNeeded) {
    Runtime heap = Runtime.getRuntime();
    return heap.totalMemory() - heap.freeMemory() + heapNeeded < usable();
  }

  private static long usable() {
    return Runtime.getRuntime().maxMemory() / 5 * 4;
  }
}
