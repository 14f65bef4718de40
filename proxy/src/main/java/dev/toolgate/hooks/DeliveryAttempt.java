package dev.toolgate.hooks;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.approval.Approvals;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.hooks.delivery.Channel;
import dev.toolgate.hooks.delivery.Claims;
import dev.toolgate.hooks.delivery.Claims.End;
import dev.toolgate.hooks.delivery.Deliveries;
import dev.toolgate.hooks.delivery.Delivery;
import dev.toolgate.hooks.delivery.DeliveryCause;
import dev.toolgate.hooks.delivery.HookHealth;
import dev.toolgate.hooks.delivery.Notification;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Makes one attempt at a claimed delivery, and stores what is to become of it. */
@Singleton
final class DeliveryAttempt {
  private static final Duration RETRIED_FOR = Duration.ofDays(1);
  private static final Duration REPLY_RETRIED_FOR = Duration.ofMinutes(2);
  private static final Duration CONFIGURATION_LAG = Duration.ofMinutes(1);

  private final Approvals approvals;
  private final Deliveries deliveries;
  private final Claims claims;
  private final HookHealth health;
  private final Database database;
  private final Clock clock;

  /** A request stays in memory until its service answers, so each hook's large ones take turns. */
  final Map<String, Semaphore> turns = new ConcurrentHashMap<>();

  DeliveryAttempt(
      Approvals approvals,
      Deliveries deliveries,
      Claims claims,
      HookHealth health,
      Database database,
      Clock clock) {
    this.approvals = approvals;
    this.deliveries = deliveries;
    this.claims = claims;
    this.health = health;
    this.database = database;
    this.clock = clock;
  }

  /** The channel is null if this replica knows no such hook. */
  void deliver(Delivery delivery, @Nullable Channel channel) {
    Duration age = Duration.between(delivery.createdAt(), clock.instant());
    if (channel == null && age.compareTo(CONFIGURATION_LAG) < 0) {
      claims.retry(delivery, Duration.ofSeconds(5));
      return;
    }
    if (!attempt(delivery, channel, age, /* hasTurn= */ false)) {
      inTurn(delivery, channel, age);
    }
  }

  private void inTurn(Delivery delivery, @Nullable Channel channel, Duration age) {
    Semaphore turn = turns.computeIfAbsent(delivery.hook(), hook -> new Semaphore(1, true));
    try {
      turn.acquire();
    } catch (InterruptedException stopping) {
      claims.retry(delivery, Duration.ZERO);
      return;
    }
    try {
      attempt(delivery, channel, age, /* hasTurn= */ true);
    } finally {
      turn.release();
    }
  }

  /** Gives false, and does nothing, if the request is large and it is not its turn. */
  @CanIgnoreReturnValue
  private boolean attempt(
      Delivery delivery, @Nullable Channel channel, Duration age, boolean hasTurn) {
    Approval approval = approvals.find(delivery.approvalId());
    if (channel == null || approval == null || stale(delivery, channel, approval, age)) {
      claims.end(delivery, End.SKIPPED, null);
      return true;
    }
    if (approval.isLarge() && !hasTurn) {
      return false;
    }
    try {
      String receipt = send(channel, notification(delivery, approval));
      database.update(
          handle -> {
            claims.end(delivery, End.SENT, receipt);
            claims.pause(delivery.hook(), channel.pace().gap());
            health.worked(delivery.hook());
          });
    } catch (Undelivered failure) {
      // Only stopping interrupts, which is no fault of the hook's.
      if (Thread.interrupted()) {
        claims.retry(delivery, Duration.ZERO);
      } else {
        database.update(handle -> failed(delivery, channel, failure, age));
      }
    }
    return true;
  }

  private static boolean stale(
      Delivery delivery, Channel channel, Approval approval, Duration age) {
    return switch (delivery.event()) {
      case REQUESTED -> approval.status() != Status.PENDING && !channel.announcesSettledRequests();
      case REPLY -> age.compareTo(REPLY_RETRIED_FOR) > 0;
      case SETTLED -> false;
    };
  }

  private Notification notification(Delivery delivery, Approval approval) {
    return new Notification(
        delivery,
        approval,
        approvals.item(approval),
        approvals.url(approval),
        approvals.approvers(approval),
        approvals.mayRemember(approval),
        delivery.event() == DeliveryCause.SETTLED ? deliveries.receiptBefore(delivery) : null);
  }

  private static @Nullable String send(Channel channel, Notification notification)
      throws Undelivered {
    try {
      return channel.send(notification);
    } catch (RuntimeException e) {
      throw new Undelivered(Threads.reason(e));
    }
  }

  private void failed(Delivery delivery, Channel channel, Undelivered failure, Duration age) {
    boolean last = failure.permanent() || age.compareTo(RETRIED_FOR) > 0;
    health.failed(
        delivery.hook(), delivery.approvalId(), failure.getMessage() + (last ? " (given up)" : ""));
    if (last) {
      claims.end(delivery, End.FAILED, null);
    } else {
      claims.retry(delivery, longer(backOff(delivery), failure.retryAfter()));
    }
    // One person's mailbox or browser does not speak for the others'.
    boolean shared =
        delivery.event() == DeliveryCause.REPLY || delivery.recipient().equals(Channel.EVERYONE);
    claims.pause(
        delivery.hook(),
        longer(channel.pace().gap(), shared ? failure.retryAfter() : Duration.ZERO));
  }

  // From 1 s, doubling to about a minute: a request lives for minutes. Only then on to 17 minutes.
  private static Duration backOff(Delivery delivery) {
    int doublings = delivery.attempts() <= 20 ? Math.min(delivery.attempts() - 1, 6) : 10;
    long millis = 1000L << doublings;
    return Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(millis / 5));
  }

  private static Duration longer(Duration one, Duration other) {
    return Collections.max(List.of(one, other));
  }
}
