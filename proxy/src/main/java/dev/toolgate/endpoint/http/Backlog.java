package dev.toolgate.endpoint.http;

import java.util.concurrent.atomic.AtomicLong;

/** The weight of the large answers that are being written, on all sockets. */
final class Backlog {
  private final long budget;
  private final AtomicLong held = new AtomicLong();

  Backlog(long budget) {
    this.budget = budget;
  }

  void change(long weight) {
    held.addAndGet(weight);
  }

  boolean overBudget() {
    return held.get() > budget;
  }
}
