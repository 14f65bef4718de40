package dev.toolgate.upstream.link;

import dev.toolgate.concurrent.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The threads that parse large messages. */
final class ParserThreads {
  private static final long HEAVY = 32 << 20;
  private static final Executor LIGHT_LANE =
      Executors.newFixedThreadPool(2, Threads.daemon("parse"));
  private static final Executor HEAVY_LANE =
      Executors.newSingleThreadExecutor(Threads.daemon("parse-large"));

  private ParserThreads() {}

  /** The largest messages share one thread, so that only one of them is parsed at a time. */
  static Executor lane(long heapNeeded) {
    return heapNeeded < HEAVY ? LIGHT_LANE : HEAVY_LANE;
  }
}
