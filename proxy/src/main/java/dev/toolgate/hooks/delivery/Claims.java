package dev.toolgate.hooks.delivery;

import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Hands each due delivery to one replica, in order and at its service's pace. A claim is short and
 * is renewed while it is worked on, so what a dead process held is soon sent by another.
 */
@Singleton
public final class Claims {
  public static final Duration TERM = Duration.ofSeconds(8);

  /** How a delivery ended. */
  public enum End {
    SENT,
    FAILED,
    SKIPPED
  }

  /** A hook with something to send, and in how many milliseconds it may begin. */
  public record Backlog(String hook, long dueIn) {}

  private final Database database;
  private final Clock clock;

  public Claims(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public List<Backlog> backlogs() {
    long now = clock.millis();
    return database.read(
        handle ->
            handle
                .select(
                    """
                    SELECT d.hook, MIN(d.due_at), COALESCE(MAX(p.ends_at), 0)
                    FROM hook_deliveries d LEFT JOIN hook_pauses p ON p.hook = d.hook
                    WHERE d.state IN ('waiting', 'claimed') GROUP BY d.hook
                    """)
                .map(
                    (row, context) ->
                        new Backlog(
                            row.getString(1), Math.max(row.getLong(2), row.getLong(3)) - now))
                .list());
  }

  /** The hook's next delivery, now claimed; null if none may go yet. */
  public @Nullable Delivery claim(String hook, Pace pace) {
    // Looking first spares the writers a turn when there is nothing to take.
    if (database.read(handle -> next(handle, hook, pace)).isEmpty()) {
      return null;
    }
    return database
        .write(handle -> next(handle, hook, pace).map(id -> take(handle, id)))
        .orElse(null);
  }

  public void renew(Collection<Delivery> held) {
    database.update(handle -> held.forEach(delivery -> move(delivery, "claimed", TERM, null)));
  }

  public void end(Delivery delivery, End end, @Nullable String receipt) {
    move(delivery, end.name().toLowerCase(Locale.ROOT), Duration.ZERO, receipt);
  }

  public void retry(Delivery delivery, Duration after) {
    move(delivery, "waiting", after, null);
  }

  /** Holds back everything that the hook has to send. */
  public void pause(String hook, Duration time) {
    if (!time.isZero()) {
      database.update(
          handle ->
              handle.execute(
                  """
                  INSERT INTO hook_pauses VALUES (?, ?) ON CONFLICT (hook)
                  DO UPDATE SET ends_at = excluded.ends_at WHERE hook_pauses.ends_at < excluded.ends_at
                  """,
                  hook,
                  clock.millis() + time.toMillis()));
    }
  }

  /** Ends the hook's waits, since its service has just taken a message. Only its gap remains. */
  public void resume(String hook, Pace pace) {
    database.update(
        handle -> {
          handle.execute("DELETE FROM hook_pauses WHERE hook = ?", hook);
          handle.execute(
              "UPDATE hook_deliveries SET due_at = ? WHERE state = 'waiting' AND hook = ?",
              clock.millis(),
              hook);
          pause(hook, pace.gap());
        });
  }

  // A request goes first, so that no amount of talk in a chat can keep it from being seen.
  private Optional<Long> next(Handle handle, String hook, Pace pace) {
    return handle
        .createQuery(
            """
            SELECT id FROM hook_deliveries d
            WHERE state IN ('waiting', 'claimed') AND hook = :hook AND due_at <= :now
              AND NOT EXISTS (SELECT 1 FROM hook_deliveries e
                WHERE e.approval_id = d.approval_id AND e.hook = d.hook AND e.recipient = d.recipient
                  AND e.id < d.id AND e.state IN ('waiting', 'claimed'))
              AND NOT EXISTS (SELECT 1 FROM hook_pauses WHERE hook = :hook AND ends_at > :now)
              AND :parallel > (SELECT COUNT(*) FROM hook_deliveries
                WHERE state = 'claimed' AND hook = :hook AND due_at > :now)
              AND :perMinute > CASE event WHEN 'SETTLED'
                THEN (SELECT COUNT(*) FROM hook_deliveries
                  WHERE hook = :hook AND attempted_at > :now - 60000 AND event = 'SETTLED')
                ELSE (SELECT COUNT(*) FROM hook_deliveries
                  WHERE hook = :hook AND attempted_at > :now - 60000 AND event <> 'SETTLED') END
            ORDER BY CASE event WHEN 'REQUESTED' THEN 0 WHEN 'REPLY' THEN 1 ELSE 2 END, id LIMIT 1
            """)
        .bind("hook", hook)
        .bind("now", clock.millis())
        .bind("parallel", pace.parallel())
        .bind("perMinute", pace.perMinute())
        .mapTo(Long.class)
        .findFirst();
  }

  private Delivery take(Handle handle, long id) {
    long now = clock.millis();
    handle.execute(
        """
        UPDATE hook_deliveries SET state = 'claimed', attempts = attempts + 1, attempted_at = ?, due_at = ?
        WHERE id = ?
        """,
        now,
        now + TERM.toMillis(),
        id);
    return handle
        .select("SELECT * FROM hook_deliveries WHERE id = ?", id)
        .map(Deliveries::row)
        .one();
  }

  // The count of attempts tells this claim from a later one, so a lapsed claim changes nothing.
  private void move(Delivery delivery, String state, Duration dueIn, @Nullable String receipt) {
    database.update(
        handle ->
            handle
                .createUpdate(
                    """
                    UPDATE hook_deliveries SET state = :state, attempted_at = :now, due_at = :due, receipt = :receipt
                    WHERE id = :id AND attempts = :attempts AND state = 'claimed'
                    """)
                .bind("state", state)
                .bind("now", clock.millis())
                .bind("due", clock.millis() + dueIn.toMillis())
                .bind("receipt", receipt)
                .bind("id", delivery.id())
                .bind("attempts", delivery.attempts())
                .execute());
  }
}
