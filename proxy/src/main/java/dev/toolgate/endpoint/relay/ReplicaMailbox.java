package dev.toolgate.endpoint.relay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.Signals;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Carries letters to the process that holds a call in flight, since a client's next request may
 * reach any replica. Letters arrive in order and at most once. Those for this process never touch
 * the database.
 */
@Singleton
public final class ReplicaMailbox {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicaMailbox.class);
  private static final String TOPIC = "mail";
  private static final Duration UNCLAIMED = Duration.ofMinutes(5);

  private final String address = Hashes.randomId(8);
  private final Map<String, Consumer<ObjectNode>> readers = new ConcurrentHashMap<>();
  private final Database database;
  private final Signals signals;
  private final Sealer sealer;
  private final Clock clock;
  private CompletableFuture<Boolean> lastTask = CompletableFuture.completedFuture(true);

  ReplicaMailbox(
      Database database, Signals signals, Sealer sealer, Scheduler scheduler, Clock clock) {
    this.database = database;
    this.signals = signals;
    this.sealer = sealer;
    this.clock = clock;
    if (database.shared()) {
      signals.subscribe(
          TOPIC,
          to -> {
            if (to.equals(address) || to.equals(Signals.ALL)) {
              inTurn(this::collect, () -> {});
            }
          });
      scheduler.every(UNCLAIMED, "drop unclaimed messages between replicas", this::dropUnclaimed);
    }
  }

  /** This process's address: hexadecimal digits, new at every start. */
  public String address() {
    return address;
  }

  public void read(String subject, Consumer<ObjectNode> reader) {
    readers.put(subject, reader);
  }

  /** Does not block. The sender does not learn whether the letter arrives. */
  public void post(String to, String subject, ObjectNode letter) {
    post(to, subject, letter, () -> {});
  }

  /** Does not block. Runs {@code ifLost} if the letter certainly will not arrive. */
  public void post(String to, String subject, ObjectNode letter, Runnable ifLost) {
    letter.put("subject", subject);
    if (to.equals(address)) {
      deliver(letter);
    } else if (database.shared()) {
      inTurn(() -> store(to, letter), ifLost);
    } else {
      ifLost.run();
    }
  }

  private void store(String to, ObjectNode letter) {
    String sealed = sealer.seal(TOPIC + to, Json.text(letter));
    database.update(
        handle ->
            handle.execute(
                "INSERT INTO replica_mail (address, sealed, posted_at) VALUES (?, ?, ?)",
                to,
                sealed,
                clock.millis()));
    signals.publish(TOPIC, to);
  }

  private void collect() {
    List<String> letters =
        database.write(
            handle -> {
              List<String> found =
                  handle
                      .select(
                          "SELECT sealed FROM replica_mail WHERE address = ? ORDER BY id", address)
                      .mapTo(String.class)
                      .list();
              handle.execute("DELETE FROM replica_mail WHERE address = ?", address);
              return found;
            });
    for (String sealed : letters) {
      String text = sealer.open(TOPIC + address, sealed);
      if (text != null) {
        deliver(Json.readObject(text));
      }
    }
  }

  private void deliver(ObjectNode letter) {
    readers.getOrDefault(letter.path("subject").asText(), unread -> {}).accept(letter);
  }

  private void dropUnclaimed() {
    long before = clock.millis() - UNCLAIMED.toMillis();
    database.update(
        handle -> handle.execute("DELETE FROM replica_mail WHERE posted_at < ?", before));
  }

  /** Runs the task after all earlier ones, which keeps the letters in order. */
  private void inTurn(Runnable task, Runnable ifFailed) {
    CompletableFuture<Boolean> succeeded;
    synchronized (this) {
      succeeded = lastTask.thenCompose(unused -> attempt(task).toFuture());
      lastTask = succeeded;
    }
    var unused =
        succeeded.thenAccept(
            done -> {
              if (!done) {
                ifFailed.run();
              }
            });
  }

  private Mono<Boolean> attempt(Runnable task) {
    return database
        .async(
            () -> {
              task.run();
              return true;
            })
        .doOnError(
            error -> LOG.warn("A message between replicas was lost: {}", Threads.reason(error)))
        .onErrorReturn(false);
  }
}
