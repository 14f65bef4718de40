package dev.toolgate.store;

import dev.toolgate.concurrent.Threads;
import dev.toolgate.crypto.Hashes;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells this process, and through LISTEN/NOTIFY the other replicas, that something has changed. A
 * signal is a hint to look at the database: one can be lost, and then listeners get {@link #ALL}.
 */
@Singleton
public final class Signals implements AutoCloseable {
  /** The payload that means "anything may have changed". */
  public static final String ALL = "*";

  private static final Logger LOG = LoggerFactory.getLogger(Signals.class);

  private final Database database;
  private final String origin = Hashes.randomId(8);
  private final Map<String, List<Consumer<String>>> listeners = new ConcurrentHashMap<>();
  private volatile boolean closed;

  public Signals(Database database) {
    this.database = database;
    if (database.shared()) {
      Threads.start("signals", this::listen);
    }
  }

  /**
   * The listener runs on the publisher's thread, or on the one thread that hears other replicas.
   */
  public void subscribe(String topic, Consumer<String> listener) {
    listeners.computeIfAbsent(topic, unused -> new CopyOnWriteArrayList<>()).add(listener);
  }

  /**
   * Inside a transaction, the signal is part of it and follows its commit; outside, this does not
   * block. The topic is one word, and the payload under 7,900 bytes.
   */
  public void publish(String topic, String payload) {
    if (database.shared() && database.writing()) {
      send(topic, payload);
    } else if (database.shared()) {
      database
          .async(() -> send(topic, payload))
          .subscribe(
              null,
              error ->
                  LOG.warn("Other replicas were not told of a change: {}", Threads.reason(error)));
    }
    database.afterCommit(() -> deliver(topic, payload));
  }

  private int send(String topic, String payload) {
    String message = origin + " " + topic + " " + payload;
    return database.read(handle -> handle.execute("SELECT pg_notify('toolgate', ?)", message));
  }

  private void deliver(String topic, String payload) {
    for (Consumer<String> listener : listeners.getOrDefault(topic, List.of())) {
      try {
        listener.accept(payload);
      } catch (RuntimeException e) {
        LOG.warn("A change to {} was not taken up: {}", topic, Threads.reason(e));
      }
    }
  }

  private void listen() {
    while (!closed) {
      try (Connection connection = database.connect();
          Statement statement = connection.createStatement()) {
        statement.execute("LISTEN toolgate");
        listeners.keySet().forEach(topic -> deliver(topic, ALL));
        while (!closed) {
          PGNotification[] heard = connection.unwrap(PGConnection.class).getNotifications(2000);
          if (heard.length == 0) {
            // The connection is tested, since a dead one looks like an idle one.
            statement.execute("SELECT 1");
          }
          for (PGNotification notification : heard) {
            String[] parts = notification.getParameter().split(" ", 3);
            if (parts.length == 3 && !parts[0].equals(origin)) {
              deliver(parts[1], parts[2]);
            }
          }
        }
      } catch (SQLException e) {
        LOG.debug("Not listening to other replicas: {}", Threads.reason(e));
        // This thread notices a restart of the database first, so it renews the pool.
        database.reconnect();
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
      }
    }
  }

  @PreDestroy
  @Override
  public void close() {
    closed = true;
  }
}
