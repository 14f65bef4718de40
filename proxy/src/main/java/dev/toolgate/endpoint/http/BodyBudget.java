package dev.toolgate.endpoint.http;

import java.util.ArrayDeque;
import java.util.Queue;

/** The bytes that large requests may hold between them. The rest wait their turn, unread. */
final class BodyBudget {
  private final Queue<Share> waiting = new ArrayDeque<>();
  private long free;

  BodyBudget(long bytes) {
    free = bytes;
  }

  /** Runs {@code granted}, which must return at once, when the bytes are the caller's. */
  synchronized Share reserve(int bytes, Runnable granted) {
    Share share = new Share(bytes, granted);
    waiting.add(share);
    grant();
    return share;
  }

  private synchronized void shrink(Share share, int bytes) {
    if (!waiting.remove(share)) {
      free += share.bytes - bytes;
    }
    share.bytes = bytes;
    grant();
  }

  private void grant() {
    while (!waiting.isEmpty() && waiting.element().bytes <= free) {
      Share next = waiting.remove();
      free -= next.bytes;
      next.granted.run();
    }
  }

  /** One request's part of the budget, or its place in the queue. */
  final class Share {
    private final Runnable granted;
    private int bytes;

    private Share(int bytes, Runnable granted) {
      this.bytes = bytes;
      this.granted = granted;
    }

    void shrinkTo(int bytes) {
      shrink(this, bytes);
    }

    void release() {
      shrink(this, 0);
    }
  }
}
