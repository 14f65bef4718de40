package dev.toolgate.audit;

import dev.toolgate.store.Database;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/**
 * Reads a stretch of the log in order, a block at a time, so that no transaction stays open for
 * long. All of it blocks.
 */
public final class AuditScan {
  private final Database database;
  private final Instant since;
  private final long first;
  private final long last;
  private final boolean shortened;

  /**
   * The records from a time until now, or if there are more than {@code most}, the newest of them.
   */
  public AuditScan(Database database, Instant since, long most) {
    this.database = database;
    this.since = since;
    last = database.read(AuditLog::newest);
    long start =
        database.read(
            handle ->
                AuditLog.BLOCK
                    * handle
                        .select(
                            "SELECT COALESCE(MIN(block), ?) FROM audit_summary WHERE hour >= ?",
                            AuditLog.firstUnsummarised(handle),
                            since.toEpochMilli() / AuditFilter.HOUR)
                        .mapTo(Long.class)
                        .one());
    first = Math.max(start, last - most + 1);
    shortened = first > Math.max(1, start);
  }

  /** Whether older records of the time are left out. */
  public boolean shortened() {
    return shortened;
  }

  /**
   * Gives the records of these types to the reader, oldest first, and after each block the share
   * that is done.
   */
  public void read(Set<Event.Type> types, Consumer<AuditEntry> reader, DoubleConsumer progress) {
    for (long from = first; from <= last; from += AuditLog.BLOCK) {
      long to = Math.min(from + AuditLog.BLOCK - 1, last);
      Conditions where =
          new Conditions()
              .and("seq >= ?", from)
              .and("seq <= ?", to)
              .and("time >= ?", since.toEpochMilli())
              .andAny("type = ?", types.stream().map(Event.Type::toString).toList());
      database.read(
          handle -> {
            where.records(handle, "ORDER BY seq").forEach(record -> reader.accept(record.entry()));
            return true;
          });
      progress.accept((to - first + 1.0) / (last - first + 1));
    }
  }
}
