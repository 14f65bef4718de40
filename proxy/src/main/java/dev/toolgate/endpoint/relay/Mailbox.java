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

/**
 * Carries letters to the process that holds a call in flight, since a client's next request may
 * reach any replica. Letters arrive in order and at most once. Those for this process never touch
 * the database.
 */
@Singleton
public final class Mailbox {
  private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);
  private static final String TOPIC = "mail";
  private static final Duration UNCLAIMED = Duration.ofMinutes(5);

  private final String address = Hashes.randomId(8);
  private final Map<String, Consumer<ObjectNode>> readers = new ConcurrentHashMap<>();
  private final Database database;
  private final Signals signals;
  private final Sealer sealer;
  private final Clock clock;
  private CompletableFuture<Boolean> lastErrand = CompletableFuture.completedFuture(true);

  Mailbox(Database database, Signals signals, Sealer sealer, Scheduler chores, Clock clock) {
    this.database = database;
    this.signals = signals;
    this.sealer = sealer;
    this.clock = clock;
    if (database.shared()) {
      signals.subscribe(
          TOPIC,
          to -> {
            if (to.equals(address) || to.equals(Signals.ALL)) {
              var unused = inTurn(this::collect);
            }
          });
      chores.every(UNCLAIMED, "drop unclaimed messages between replicas", this::dropUnclaimed);
    }
  }

  /** This process's address: hexadecimal digits, new at every start. */
  public String address() {
    return address;
  }

  public void read(String subject, Consumer<ObjectNode> reader) {
    readers.put(subject, reader);
  }

  /** Completes with false if the letter certainly will not arrive. */
  public CompletableFuture<Boolean> post(String to, String subject, ObjectNode letter) {
    letter.put("subject", subject);
    if (to.equals(address)) {
      deliver(letter);
      return CompletableFuture.completedFuture(true);
    }
    if (!database.shared()) {
      return CompletableFuture.completedFuture(false);
    }
    return inTurn(
        () -> {
          String sealed = sealer.seal(TOPIC + to, Json.text(letter));
          database.update(
              handle ->
                  handle.execute(
                      "INSERT INTO replica_mail (address, sealed, posted_at) VALUES (?, ?, ?)",
                      to,
                      sealed,
                      clock.millis()));
          signals.publish(TOPIC, to);
        });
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

  private synchronized CompletableFuture<Boolean> inTurn(Runnable errand) {
    lastErrand =
        lastErrand
            .thenCompose(
                unused ->
                    database
                        .async(
                            () -> {
                              errand.run();
                              return true;
                            })
                        .toFuture())
            .exceptionally(
                error -> {
                  LOG.warn("A message between replicas was lost: {}", Threads.reason(error));
                  return false;
                });
    return lastErrand;
  }
}
