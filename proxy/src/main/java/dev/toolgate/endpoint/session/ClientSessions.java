package dev.toolgate.endpoint.session;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.json.Json;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Signals;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored sessions, behind a cache. A future fails only with a {@link Rejection}. */
@Singleton
final class ClientSessions {
  static final Duration IDLE = Duration.ofDays(7);
  static final int MOST_PER_CONNECTION = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(ClientSessions.class);
  private static final Duration SEEN_PRECISION = Duration.ofHours(1);
  private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");
  private static final String CHANGED = "session-changed";
  private static final String ENDED = "session-ended";

  private final Cache<String, ClientSession> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(16 << 20)
          .<String, ClientSession>weigher((id, session) -> 700 + 20 * session.size())
          .build();

  private final Database database;
  private final Signals signals;
  private final Clock clock;
  private long invalidations;

  ClientSessions(Database database, Signals signals, Scheduler scheduler, Clock clock) {
    this.database = database;
    this.signals = signals;
    this.clock = clock;
    signals.subscribe(CHANGED, this::invalidate);
    signals.subscribe(ENDED, this::invalidate);
    scheduler.every(Duration.ofMinutes(10), "expire idle sessions", this::expire);
  }

  /** The listener gets a session's id, on every replica, or {@link Signals#ALL}. */
  void onChange(Consumer<String> listener) {
    signals.subscribe(CHANGED, listener);
  }

  void onEnd(Consumer<String> listener) {
    signals.subscribe(ENDED, listener);
  }

  /** Opens a session. At the limit, the connection's least recently used session is ended first. */
  CompletableFuture<String> open(String connection, String revision, String capabilities) {
    String id = Hashes.randomId(16);
    long now = clock.millis();
    return write(
        handle -> {
          endAll(
              handle,
              "WHERE connection = ? ORDER BY seen_at DESC LIMIT 100 OFFSET ?",
              connection,
              MOST_PER_CONNECTION - 1);
          handle.execute(
              "INSERT INTO mcp_session VALUES (?, ?, ?, ?, NULL, '{}', ?, ?)",
              id,
              connection,
              revision,
              capabilities,
              now,
              now);
          return id;
        });
  }

  /** Completes with null if there is no such session. Finding one counts as using it. */
  CompletableFuture<@Nullable ClientSession> find(String id) {
    ClientSession cached = cache.getIfPresent(id);
    if (cached != null && clock.millis() - cached.seenAt().get() < SEEN_PRECISION.toMillis()) {
      return CompletableFuture.completedFuture(cached);
    }
    if (!ID.matcher(id).matches()) {
      return CompletableFuture.completedFuture(null);
    }
    return this.<@Nullable ClientSession>async(() -> load(id));
  }

  CompletableFuture<?> setLogLevel(String id, String level) {
    return write(
        handle -> {
          signals.publish(CHANGED, id);
          return handle.execute("UPDATE mcp_session SET log_level = ? WHERE id = ?", level, id);
        });
  }

  CompletableFuture<?> editSubscriptions(String id, Consumer<ObjectNode> edit) {
    return write(
        handle -> {
          ClientSession session = select(handle, id);
          if (session != null) {
            edit.accept(session.subscriptions());
            handle.execute(
                "UPDATE mcp_session SET subscriptions = ? WHERE id = ?",
                Json.text(session.subscriptions()),
                id);
            signals.publish(CHANGED, id);
          }
          return true;
        });
  }

  CompletableFuture<?> end(String id) {
    return write(handle -> endAll(handle, "WHERE id = ?", id));
  }

  void expire() {
    long before = clock.millis() - IDLE.toMillis();
    database.update(handle -> endAll(handle, "WHERE seen_at < ? LIMIT 2000", before));
  }

  private @Nullable ClientSession load(String id) {
    long known = invalidations();
    long now = clock.millis();
    ClientSession session = database.<@Nullable ClientSession>read(handle -> select(handle, id));
    if (session == null || now - session.seenAt().get() > IDLE.toMillis()) {
      return null;
    }
    if (now - session.seenAt().get() >= SEEN_PRECISION.toMillis()) {
      database.update(
          handle -> handle.execute("UPDATE mcp_session SET seen_at = ? WHERE id = ?", now, id));
      session.seenAt().set(now);
    }
    synchronized (this) {
      if (invalidations == known) { // After an invalidation, the row may be out of date.
        cache.put(id, session);
      }
    }
    return session;
  }

  private synchronized long invalidations() {
    return invalidations;
  }

  private synchronized void invalidate(String id) {
    invalidations++;
    if (id.equals(Signals.ALL)) {
      cache.invalidateAll();
    } else {
      cache.invalidate(id);
    }
  }

  private List<String> endAll(Handle handle, String where, Object... arguments) {
    List<String> ids =
        handle.select("SELECT id FROM mcp_session " + where, arguments).mapTo(String.class).list();
    for (String id : ids) {
      handle.execute("DELETE FROM mcp_session WHERE id = ?", id);
      signals.publish(ENDED, id);
    }
    return ids;
  }

  private static @Nullable ClientSession select(Handle handle, String id) {
    return handle
        .select("SELECT * FROM mcp_session WHERE id = ?", id)
        .map((row, context) -> session(row))
        .findFirst()
        .orElse(null);
  }

  private static ClientSession session(ResultSet row) throws SQLException {
    String capabilities = row.getString("capabilities");
    String subscriptions = row.getString("subscriptions");
    return new ClientSession(
        row.getString("id"),
        row.getString("connection"),
        row.getString("revision"),
        Json.readObject(capabilities),
        row.getString("log_level"),
        Json.readObject(subscriptions),
        row.getLong("opened_at"),
        new AtomicLong(row.getLong("seen_at")),
        capabilities.length() + subscriptions.length());
  }

  private <T> CompletableFuture<T> write(Function<Handle, T> work) {
    return async(() -> database.write(work));
  }

  private <T extends @Nullable Object> CompletableFuture<T> async(Supplier<T> work) {
    return database
        .<T>async(work)
        .onErrorMap(
            error -> !(error instanceof Rejection),
            error -> {
              LOG.warn("Sessions cannot be read or stored: {}", Threads.reason(error));
              return Rejection.unavailable("Toolgate's database is not available");
            })
        .toFuture();
  }
}
