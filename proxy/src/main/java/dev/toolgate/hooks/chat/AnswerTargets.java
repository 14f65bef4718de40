package dev.toolgate.hooks.chat;

import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.approval.Approvals;
import dev.toolgate.hooks.delivery.Deliveries;
import dev.toolgate.hooks.delivery.Delivery;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Works out which request an answer in a chat is about. It never guesses. */
@Singleton
final class AnswerTargets {
  /** How long an answer that names no request stays good, as when the gateway was offline. */
  static final Duration FRESH = Duration.ofMinutes(2);

  private static final Duration CROSSING = Duration.ofSeconds(10);
  private static final Duration RECEIPT_WAIT = Duration.ofSeconds(1);

  /**
   * A request as the chat shows it.
   *
   * @param doubt why the answer might be about something else, or null
   */
  record Target(Approval approval, boolean whole, @Nullable String doubt) {}

  private final Deliveries deliveries;
  private final Approvals approvals;
  private final Clock clock;

  AnswerTargets(Deliveries deliveries, Approvals approvals, Clock clock) {
    this.deliveries = deliveries;
    this.approvals = approvals;
    this.clock = clock;
  }

  /** Null if it is about no request, and so is just talk. */
  @Nullable Target find(String hook, String user, IncomingMessage incoming) {
    // A quick answer can overtake the service's reply to our own post.
    long end = System.nanoTime() + RECEIPT_WAIT.toNanos();
    while (deliveries.announcing(hook) && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    return incoming.about().isEmpty() ? onlyOne(hook, user, incoming) : named(hook, incoming);
  }

  private @Nullable Target named(String hook, IncomingMessage incoming) {
    String whole = new Receipt(incoming.chat(), incoming.about(), true).stored();
    String shortened = new Receipt(incoming.chat(), incoming.about(), false).stored();
    Delivery posted = deliveries.announcement(hook, whole, shortened);
    Approval approval = posted == null ? null : approvals.find(posted.approvalId());
    return posted == null || approval == null
        ? null
        : new Target(approval, whole.equals(posted.receipt()), null);
  }

  private @Nullable Target onlyOne(String hook, String user, IncomingMessage incoming) {
    int waiting = 0;
    Target first = null;
    for (Delivery delivery : deliveries.open(hook)) {
      Approval approval = approvals.find(delivery.approvalId());
      if (approval != null && approval.status() == Status.PENDING) {
        waiting++;
        Receipt receipt = delivery.receipt() == null ? null : Receipt.parse(delivery.receipt());
        if (first == null && receipt != null && receipt.precedes(incoming)) {
          first = new Target(approval, receipt.whole(), null);
        }
      }
    }
    return first == null
        ? null
        : new Target(first.approval(), first.whole(), doubt(hook, user, incoming, waiting));
  }

  private @Nullable String doubt(String hook, String user, IncomingMessage incoming, int waiting) {
    if (waiting > 1) {
      return waiting + " requests are waiting.";
    }
    if (incoming.written() == null || incoming.written().plus(FRESH).isBefore(clock.instant())) {
      return "Your answer reached Toolgate late.";
    }
    for (Delivery settled : deliveries.settledWithin(hook, CROSSING)) {
      // Two people say yes to one call, and the agent's next call comes between their answers.
      Approval other = approvals.find(settled.approvalId());
      if (other != null && other.status() != Status.DENIED && !user.equals(other.decidedBy())) {
        return "Another request was settled a moment ago.";
      }
    }
    return null;
  }
}
