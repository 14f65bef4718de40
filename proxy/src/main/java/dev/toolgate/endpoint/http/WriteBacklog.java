package dev.toolgate.endpoint.http;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** The weight of the large answers that are being written, on all sockets. */
final class WriteBacklog {
  private final long budget;
  private final BooleanSupplier roomWanted;
  private final AtomicLong held = new AtomicLong();

  WriteBacklog(long budget, BooleanSupplier roomWanted) {
    this.budget = budget;
    this.roomWanted = roomWanted;
  }

  void change(long weight) {
    held.addAndGet(weight);
  }

  // The heap is checked as well, since a tree of small values takes far more memory than its text.
  boolean memoryIsShort() {
    return held.get() > budget || roomWanted.getAsBoolean();
  }
}
