package dev.toolgate.endpoint.http;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The large answers that are being written, on all sockets. When they come to more than the budget,
 * clients that have stopped reading are cut off without the usual patience.
 */
final class Backlog {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);

  private final long budget;
  private final Map<Outbox, Long> held = new HashMap<>();

  Backlog(long budget) {
    this.budget = budget;
  }

  void add(Outbox outbox, long weight) {
    stalledAfterAdding(outbox, weight).forEach(Outbox::cutOff);
  }

  synchronized void remove(Outbox outbox, long weight) {
    held.computeIfPresent(outbox, (unused, sum) -> sum > weight ? sum - weight : null);
  }

  synchronized void forget(Outbox outbox) {
    held.remove(outbox);
  }

  private synchronized List<Outbox> stalledAfterAdding(Outbox outbox, long weight) {
    held.merge(outbox, weight, Long::sum);
    if (held.values().stream().mapToLong(Long::longValue).sum() <= budget) {
      return List.of();
    }
    long now = System.nanoTime();
    return held.keySet().stream().filter(other -> now - other.movedAt() > PATIENCE).toList();
  }
}
