package dev.toolgate.hooks.delivery;

import dev.toolgate.audit.Redactor;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether each hook works, and its latest failures. Every error is masked here, on its way in. */
@Singleton
public final class HookHealth {
  private static final Logger LOG = LoggerFactory.getLogger(HookHealth.class);
  private static final int FAILURES_KEPT = 20;
  private static final int LONGEST_ERROR = 400;

  /** A failed attempt; {@code approval} is null if it was a test or a chat's connection. */
  public record Failure(Instant time, @Nullable String approval, String error) {}

  private final Database database;
  private final Redactor redactor;
  private final Clock clock;

  HookHealth(Database database, Redactor redactor, Clock clock) {
    this.database = database;
    this.redactor = redactor;
    this.clock = clock;
  }

  public void worked(String hook) {
    database.update(handle -> mark(handle, hook, 0));
  }

  /** Records a failure, logs it if it starts an outage, and returns it as it may be shown. */
  public String failed(String hook, @Nullable String approvalId, String error) {
    String shown = shown(error);
    if (!status(hook).equals("failing")) {
      LOG.warn("Hook {} is failing: {}", hook, shown);
    }
    database.update(
        handle -> {
          mark(handle, hook, 1);
          handle
              .createUpdate(
                  "INSERT INTO hook_failures (hook, failed_at, approval_id, error) VALUES (?, ?, ?, ?)")
              .bind(0, hook)
              .bind(1, clock.millis())
              .bind(2, approvalId)
              .bind(3, shown)
              .execute();
          handle.execute(
              """
              DELETE FROM hook_failures WHERE hook = ? AND id NOT IN (
                SELECT id FROM hook_failures WHERE hook = ? ORDER BY id DESC LIMIT ?)
              """,
              hook,
              hook,
              FAILURES_KEPT);
        });
    return shown;
  }

  /** An error as one line with no secret. */
  public String shown(String error) {
    return Visible.shortened(redactor.mask(error), LONGEST_ERROR);
  }

  /** By the last attempt: {@code ok}, {@code failing}, or {@code untried} if there was none. */
  public String status(String hook) {
    return database.read(
        handle ->
            handle
                .select("SELECT failing FROM hook_health WHERE hook = ?", hook)
                .map((row, context) -> row.getInt(1) == 1 ? "failing" : "ok")
                .findFirst()
                .orElse("untried"));
  }

  /** Newest first. */
  public List<Failure> failures(String hook) {
    return database.read(
        handle ->
            handle
                .select("SELECT * FROM hook_failures WHERE hook = ? ORDER BY id DESC", hook)
                .map(
                    (row, context) ->
                        new Failure(
                            Instant.ofEpochMilli(row.getLong("failed_at")),
                            row.getString("approval_id"),
                            row.getString("error")))
                .list());
  }

  /** For a hook that was replaced or removed: its past says nothing about the next of that name. */
  public void forget(Handle handle, String hook) {
    handle.execute("DELETE FROM hook_health WHERE hook = ?", hook);
    handle.execute("DELETE FROM hook_failures WHERE hook = ?", hook);
  }

  private static void mark(Handle handle, String hook, int failing) {
    handle.execute(
        "INSERT INTO hook_health VALUES (?, ?) ON CONFLICT (hook) DO UPDATE SET failing = excluded.failing",
        hook,
        failing);
  }
}
