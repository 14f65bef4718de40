package dev.toolgate.upstream.link;

import dev.toolgate.concurrent.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The threads that parse large messages. */
final class Parsers {
  private static final long HEAVY = 32 << 20;
  private static final Executor LIGHT_LANE =
      Executors.newFixedThreadPool(2, Threads.daemon("parse"));
  private static final Executor HEAVY_LANE =
      Executors.newSingleThreadExecutor(Threads.daemon("parse-large"));

  private Parsers() {}

  /** The largest messages take turns, so that their peaks never add up. */
  static Executor lane(long heapNeeded) {
    return heapNeeded < HEAVY ? LIGHT_LANE : HEAVY_LANE;
  }
}
