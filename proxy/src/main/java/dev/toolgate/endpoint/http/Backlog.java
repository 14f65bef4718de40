package dev.toolgate.endpoint.http;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** The weight of the large answers that are being written, on all sockets. */
final class Backlog {
  private final long budget;
  private final BooleanSupplier roomWanted;
  private final AtomicLong held = new AtomicLong();

  Backlog(long budget, BooleanSupplier roomWanted) {
    this.budget = budget;
    this.roomWanted = roomWanted;
  }

  void change(long weight) {
    held.addAndGet(weight);
  }

  // Weight alone would not do: a tree of small values takes many times its length as text.
  boolean memoryIsShort() {
    return held.get() > budget || roomWanted.getAsBoolean();
  }
}
