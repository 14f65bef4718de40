package dev.toolgate.upstream.link;

import dev.toolgate.wire.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The threads that parse large messages, and the check that the heap has room for the tree. */
final class Parsers {
  private static final long HEAVY = 32 << 20;
  private static final int ATTEMPTS = 20;
  private static final Executor LIGHT_LANE =
      Executors.newFixedThreadPool(2, Threads.daemon("parse"));
  private static final Executor HEAVY_LANE =
      Executors.newSingleThreadExecutor(Threads.daemon("parse-large"));

  private Parsers() {}

  /** The largest messages take turns, so that their peaks never add up. */
  static Executor lane(long heapNeeded) {
    return heapNeeded < HEAVY ? LIGHT_LANE : HEAVY_LANE;
  }

  /** Waits a while for earlier results to reach their clients, if those are what fills the heap. */
  static boolean awaitRoom(long heapNeeded) {
    Runtime heap = Runtime.getRuntime();
    long usable = heap.maxMemory() / 5 * 4;
    for (int attempt = 0; heapNeeded < usable && attempt < ATTEMPTS; attempt++) {
      if (heap.totalMemory() - heap.freeMemory() + heapNeeded < usable) {
        return true;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100L * attempt));
      System.gc(); // Used memory counts garbage until it is collected.
    }
    return false;
  }
}
