package dev.toolgate.audit;

import dev.toolgate.config.AuditConfig;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import io.micronaut.context.annotation.Context;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Keeps the log's summary and counts up to date, and prunes what {@code audit.retention} lets go.
 */
@Context
final class AuditMaintenance {
  private static final int PRUNED_AT_ONCE = 2048;

  private final Database database;
  private final Settings settings;
  private final Audit audit;
  private final Clock clock;

  AuditMaintenance(
      Database database,
      Settings settings,
      Audit audit,
      AuditLog log,
      Scheduler scheduler,
      Clock clock) {
    this.database = database;
    this.settings = settings;
    this.audit = audit;
    this.clock = clock;
    scheduler.every(Duration.ofSeconds(1), "summarise the audit log", () -> repeat(log::summarise));
    scheduler.every(Duration.ofSeconds(1), "record counted events", audit::recordCounts);
    scheduler.every(Duration.ofMinutes(1), "prune the audit log", this::prune);
  }

  void prune() {
    AuditConfig config = settings.current().audit();
    Duration retention = config.retention();
    if (retention == null) {
      return;
    }
    long cutoff = clock.millis() - retention.toMillis();
    AtomicLong pruned = new AtomicLong();
    repeat(
        () ->
            database.write(
                handle -> {
                  // Only verified records are deleted, so that pruning never hides tampering.
                  Chain.Link from = Verifier.checkpoint(handle);
                  long exported =
                      config.collector() == null ? Long.MAX_VALUE : ExportPosition.read(handle);
                  int most = (int) Math.min(PRUNED_AT_ONCE, exported - from.seq());
                  Chain.Link to =
                      Verifier.follow(handle, from, most, entry -> entry.time() < cutoff);
                  if (to.seq() == from.seq()) {
                    return false;
                  }
                  handle.execute(
                      "UPDATE audit_checkpoint SET seq = ?, hash = ?", to.seq(), to.hash());
                  handle.execute("DELETE FROM audit WHERE seq <= ?", to.seq());
                  handle.execute(
                      "DELETE FROM audit_summary WHERE block < ?", (to.seq() + 1) / AuditLog.BLOCK);
                  pruned.set(to.seq());
                  return true;
                }));
    if (pruned.get() > 0) {
      audit.note(
          new Event(
              Event.Type.ADMIN_CHANGE,
              null,
              null,
              null,
              Json.object()
                  .put("by", "retention")
                  .put("change", "pruned the records up to " + pruned)));
    }
  }

  /** Prunes in short transactions, so that calls can write between them. */
  private static void repeat(Supplier<Boolean> step) {
    boolean more = true;
    while (more && !Thread.currentThread().isInterrupted()) {
      more = step.get();
    }
  }
}
