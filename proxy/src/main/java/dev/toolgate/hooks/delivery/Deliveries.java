package dev.toolgate.hooks.delivery;

import dev.toolgate.store.Database;
import dev.toolgate.store.Signals;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/**
 * The stored deliveries. One is {@code waiting}, then {@code claimed} by a replica, and in the end
 * {@code sent}, {@code failed} or {@code skipped}. Each method joins the caller's transaction.
 */
@Singleton
public final class Deliveries {
  /** The signal that there is something new to send. */
  public static final String TOPIC = "hook_delivery";

  /** Longer than a request can be pending and a delivery retried. */
  public static final Duration KEPT = Duration.ofDays(3);

  private final Database database;
  private final Signals signals;
  private final Clock clock;

  Deliveries(Database database, Signals signals, Clock clock) {
    this.database = database;
    this.signals = signals;
    this.clock = clock;
  }

  public void add(
      String hook, String approvalId, DeliveryCause event, String recipient, String body) {
    database.update(
        handle ->
            handle
                .createUpdate(
                    """
                    INSERT INTO hook_deliveries (message_id, hook, approval_id, event, recipient,
                      body, state, attempts, created_at, attempted_at, due_at)
                    VALUES (:message, :hook, :approval, :event, :recipient, :body, 'waiting', 0, :now, 0, :now)
                    """)
                .bind("message", Delivery.newMessageId())
                .bind("hook", hook)
                .bind("approval", approvalId)
                .bind("event", event.name())
                .bind("recipient", recipient)
                .bind("body", body)
                .bind("now", clock.millis())
                .execute());
    signals.publish(TOPIC, "");
  }

  /** Drops a request's announcements that have not gone out. True if any has, or is going now. */
  public boolean withdraw(String hook, String approvalId) {
    String announcements = "hook = ? AND approval_id = ? AND event = 'REQUESTED'";
    database.update(
        handle ->
            handle.execute(
                "UPDATE hook_deliveries SET state = 'skipped' WHERE state = 'waiting' AND "
                    + announcements,
                hook,
                approvalId));
    return !select("state IN ('claimed', 'sent') AND " + announcements, hook, approvalId).isEmpty();
  }

  /** The receipt of the announcement that went before this delivery. */
  public @Nullable String receiptBefore(Delivery delivery) {
    List<Delivery> before =
        select(
            "approval_id = ? AND hook = ? AND recipient = ? AND event = 'REQUESTED'",
            delivery.approvalId(),
            delivery.hook(),
            delivery.recipient());
    return before.isEmpty() ? null : before.get(0).receipt();
  }

  /** The latest announcement with one of two receipts. */
  public @Nullable Delivery announcement(String hook, String receipt, String other) {
    List<Delivery> found =
        select("hook = ? AND event = 'REQUESTED' AND receipt IN (?, ?)", hook, receipt, other);
    return found.isEmpty() ? null : found.get(0);
  }

  /** A hook's announcements, sent or not, of requests that have not been reported as settled. */
  public List<Delivery> open(String hook) {
    return select(
        """
        hook = ? AND event = 'REQUESTED' AND state IN ('waiting', 'claimed', 'sent') AND NOT EXISTS (
          SELECT 1 FROM hook_deliveries s
          WHERE s.approval_id = d.approval_id AND s.hook = d.hook AND s.event = 'SETTLED')
        """,
        hook);
  }

  /** A hook's reports of requests that were settled within this time. */
  public List<Delivery> settledWithin(String hook, Duration time) {
    return select(
        "hook = ? AND event = 'SETTLED' AND created_at >= ?",
        hook,
        clock.millis() - time.toMillis());
  }

  /** Whether an announcement is being sent right now, so that its receipt is not yet stored. */
  public boolean announcing(String hook) {
    return !select("state = 'claimed' AND hook = ? AND event = 'REQUESTED'", hook).isEmpty();
  }

  public int unsent(String hook) {
    return database.read(
        handle ->
            handle
                .select(
                    "SELECT COUNT(*) FROM hook_deliveries WHERE state IN ('waiting', 'claimed') AND hook = ?",
                    hook)
                .mapTo(Integer.class)
                .one());
  }

  public void prune() {
    long before = clock.millis() - KEPT.toMillis();
    database.update(
        handle -> handle.execute("DELETE FROM hook_deliveries WHERE created_at < ?", before));
  }

  private List<Delivery> select(String where, Object... values) {
    return database.read(
        handle ->
            handle
                .select(
                    "SELECT * FROM hook_deliveries d WHERE " + where + " ORDER BY id DESC", values)
                .map(Deliveries::row)
                .list());
  }

  static Delivery row(ResultSet row, StatementContext unused) throws SQLException {
    return new Delivery(
        row.getLong("id"),
        row.getString("message_id"),
        row.getString("hook"),
        row.getString("approval_id"),
        DeliveryCause.valueOf(row.getString("event")),
        row.getString("recipient"),
        row.getString("body"),
        row.getInt("attempts"),
        row.getString("receipt"),
        Instant.ofEpochMilli(row.getLong("created_at")));
  }
}
