package dev.toolgate.hooks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.toolgate.concurrent.Threads;
import dev.toolgate.hooks.chat.ChatChannel;
import dev.toolgate.hooks.chat.ChatConnections;
import dev.toolgate.hooks.delivery.Channel;
import dev.toolgate.hooks.delivery.Claims;
import dev.toolgate.hooks.delivery.Deliveries;
import dev.toolgate.hooks.delivery.Delivery;
import dev.toolgate.hooks.delivery.Pace;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Signals;
import io.micronaut.context.annotation.Context;
import jakarta.annotation.PreDestroy;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the deliveries that are due, each on a thread of its own so that no hook waits for
 * another, and keeps the chats connected. With nothing to do it sleeps, and asks the database
 * nothing.
 */
@Context
final class DeliveryScheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DeliveryScheduler.class);
  private static final long SOONEST_MILLIS = 100;
  private static final long LATEST_MILLIS = 1000;
  private static final long RENEWAL_MILLIS = Claims.TERM.toMillis() / 3;

  private final Semaphore wake = new Semaphore(0);
  private final Set<Delivery> underWay = ConcurrentHashMap.newKeySet();
  private final ExecutorService couriers = Executors.newCachedThreadPool(Threads.daemon("hook"));
  private final Channels channels;
  private final Claims claims;
  private final DeliveryAttempt deliveryAttempt;
  private final ChatConnections connections;
  private final Clock clock;
  private final Thread thread;
  private volatile boolean closed;
  private long renewedAt;

  DeliveryScheduler(
      Channels channels,
      Claims claims,
      DeliveryAttempt deliveryAttempt,
      ChatConnections connections,
      Deliveries deliveries,
      Settings settings,
      Signals signals,
      Scheduler scheduler,
      Clock clock) {
    this.channels = channels;
    this.claims = claims;
    this.deliveryAttempt = deliveryAttempt;
    this.connections = connections;
    this.clock = clock;
    signals.subscribe(Deliveries.TOPIC, unused -> wake.release());
    scheduler.every(Duration.ofHours(1), "prune the hooks' deliveries", deliveries::prune);
    scheduler.every(Duration.ofSeconds(4), "keep the chats connected", this::connect);
    settings.listen(config -> wake.release());
    thread = Threads.start("hooks", this::run);
  }

  @PreDestroy
  @Override
  public void close() throws InterruptedException {
    closed = true;
    wake.release();
    thread.join(2000);
    couriers.shutdownNow();
    // Each hands its claim back, so the next start need not wait for it to lapse.
    couriers.awaitTermination(2, SECONDS);
  }

  private void connect() {
    connections.serve(channels.ofType(ChatChannel.class));
  }

  private void run() {
    boolean failing = false;
    List<ChatChannel> chats = List.of();
    while (!closed) {
      long wait = LATEST_MILLIS;
      try {
        if (!chats.equals(channels.ofType(ChatChannel.class))) {
          chats = channels.ofType(ChatChannel.class);
          connect();
        }
        wait = round();
        failing = false;
      } catch (RuntimeException e) {
        if (!failing && !closed) {
          LOG.warn("Cannot deliver to hooks: {}", Threads.reason(e));
        }
        failing = true;
      }
      try {
        if (wake.tryAcquire(wait, MILLISECONDS)) {
          wake.drainPermits();
        }
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Returns how many milliseconds may pass before the next round. */
  private long round() {
    if (!underWay.isEmpty() && Math.abs(clock.millis() - renewedAt) > RENEWAL_MILLIS) {
      renewedAt = clock.millis();
      claims.renew(underWay);
    }
    long wait = Long.MAX_VALUE;
    for (Claims.Backlog backlog : claims.backlogs()) {
      if (backlog.dueIn() <= 0) {
        Channels.Hook hook = channels.all().get(backlog.hook());
        start(backlog.hook(), hook == null ? null : hook.channel());
      }
      // A due delivery that cannot start yet waits for a running attempt, whose end wakes this
      // thread.
      long due = backlog.dueIn() <= 0 ? LATEST_MILLIS : Math.max(SOONEST_MILLIS, backlog.dueIn());
      wait = Math.min(wait, Math.min(due, LATEST_MILLIS));
    }
    return wait;
  }

  private void start(String hook, @Nullable Channel channel) {
    while (!closed) {
      Delivery delivery = claims.claim(hook, channel == null ? Pace.FREE : channel.pace());
      if (delivery == null) {
        return;
      }
      underWay.add(delivery);
      couriers.execute(() -> deliver(delivery, channel));
    }
  }

  private void deliver(Delivery delivery, @Nullable Channel channel) {
    try {
      deliveryAttempt.deliver(delivery, channel);
    } catch (RuntimeException e) {
      // The claim lapses, and the delivery is tried again.
      if (!closed) {
        LOG.warn("Cannot record a delivery to hook {}: {}", delivery.hook(), Threads.reason(e));
      }
    } finally {
      underWay.remove(delivery);
      wake.release();
    }
  }
}
