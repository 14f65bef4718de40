package dev.toolgate.approval;

import dev.toolgate.approval.Approval.Status;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Signals;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Waits for requests to be settled. A wait holds no thread, and all on one request share each read.
 */
@Singleton
public final class Waits implements AutoCloseable {
  private final Database database;
  private final Lifecycle lifecycle;
  private final ApprovalTable table;
  private final Map<String, Set<Waiter>> waiting = new ConcurrentHashMap<>();
  private volatile boolean closed;

  private record Waiter(CompletableFuture<@Nullable Approval> news) {}

  Waits(
      Database database,
      Lifecycle lifecycle,
      ApprovalTable table,
      Signals signals,
      Scheduler scheduler) {
    this.database = database;
    this.lifecycle = lifecycle;
    this.table = table;
    signals.subscribe(
        Lifecycle.TOPIC,
        id -> {
          if (id.equals(Signals.ALL)) {
            database.background(this::lookAtAll);
          } else if (waiting.containsKey(id)) {
            database.background(() -> look(id));
          }
        });
    if (database.shared()) {
      // A replica may die between its commit and its signal.
      scheduler.every(Duration.ofSeconds(5), "look at awaited requests", this::lookAtAll);
    }
  }

  /**
   * The request once it is settled, the time is up or the client has gone; empty if it is not this
   * connection's and sender's.
   *
   * @param onWait is given the request if it has to be waited for
   */
  public Mono<Approval> settled(
      String id,
      String identity,
      @Nullable String sender,
      Duration most,
      Downstream client,
      Consumer<Approval> onWait) {
    // The waiter is registered before the first read, so that no decision falls between the two.
    return Mono.using(
        () -> register(id),
        waiter ->
            database
                .<Approval>async(() -> find(id))
                .filter(
                    approval ->
                        approval.subject().identity().equals(identity)
                            && Objects.equals(approval.sender(), sender))
                .flatMap(approval -> await(approval, waiter, most, client, onWait)),
        waiter -> unregister(id, waiter));
  }

  private Mono<Approval> await(
      Approval approval,
      Waiter waiter,
      Duration most,
      Downstream client,
      Consumer<Approval> onWait) {
    if (approval.status() != Status.PENDING || most.isZero() || closed) {
      return Mono.just(approval);
    }
    onWait.accept(approval);
    CompletableFuture<@Nullable Approval> news = waiter.news();
    client.onCancel(() -> news.complete(null));
    return Mono.fromFuture(news.completeOnTimeout(null, most.toMillis(), TimeUnit.MILLISECONDS))
        .defaultIfEmpty(approval);
  }

  private Waiter register(String id) {
    Waiter waiter = new Waiter(new CompletableFuture<>());
    waiting.compute(
        id,
        (key, waiters) -> {
          Set<Waiter> all = waiters == null ? ConcurrentHashMap.newKeySet() : waiters;
          all.add(waiter);
          return all;
        });
    return waiter;
  }

  private void unregister(String id, Waiter waiter) {
    waiting.computeIfPresent(
        id,
        (key, waiters) -> {
          waiters.remove(waiter);
          return waiters.isEmpty() ? null : waiters;
        });
  }

  /** Details may be large and thousands may wait, so only an approved call's are read. */
  private @Nullable Approval find(String id) {
    return database.<@Nullable Approval>read(
        handle -> {
          Approval head = lifecycle.head(handle, id);
          return head != null && (head.status() == Status.APPROVED || head.status() == Status.USED)
              ? lifecycle.find(handle, id)
              : head;
        });
  }

  private void look(String id) {
    Approval approval = find(id);
    if (approval != null && approval.status() != Status.PENDING) {
      waiting.getOrDefault(id, Set.of()).forEach(waiter -> waiter.news().complete(approval));
    }
  }

  private void lookAtAll() {
    Set<String> ids = new HashSet<>(waiting.keySet());
    if (!ids.isEmpty()) {
      database.read(table::pendingIds).forEach(ids::remove);
    }
    ids.forEach(this::look);
  }

  /** Ends every wait, now and from now on, with the request still pending. */
  @Override
  public void close() {
    closed = true;
    waiting.values().forEach(waiters -> waiters.forEach(waiter -> waiter.news().complete(null)));
  }
}
