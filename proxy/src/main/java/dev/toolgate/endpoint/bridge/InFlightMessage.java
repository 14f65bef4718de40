package dev.toolgate.endpoint.bridge;

import org.jspecify.annotations.Nullable;

/** A message on its way, with a thread of its own. Aborting it closes its HTTP request. */
final class InFlightMessage {
  private final boolean endless;
  private @Nullable Thread thread;
  private @Nullable GatewayResponse answer;
  private boolean aborted;

  InFlightMessage(boolean endless) {
    this.endless = endless;
  }

  boolean endless() {
    return endless;
  }

  /** Returns false if it was aborted before its thread began. */
  synchronized boolean begin() {
    thread = Thread.currentThread();
    return !aborted;
  }

  synchronized GatewayResponse reading(GatewayResponse next) {
    answer = next;
    if (aborted) {
      next.close();
    }
    return next;
  }

  synchronized void end() {
    thread = null;
  }

  synchronized boolean aborted() {
    return aborted;
  }

  // An interrupt ends the wait for an answer, but not a read of its body.
  synchronized void abort() {
    aborted = true;
    if (answer != null) {
      answer.close();
    }
    if (thread != null) {
      thread.interrupt();
    }
  }
}
