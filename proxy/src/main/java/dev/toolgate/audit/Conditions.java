package dev.toolgate.audit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** A WHERE clause and its values. */
final class Conditions {
  private final StringBuilder sql = new StringBuilder("1 = 1");
  private final List<Object> values = new ArrayList<>();

  /** Adds nothing if the value is null. */
  Conditions and(String condition, @Nullable Object value) {
    return value == null ? this : andAny(condition, List.of(value));
  }

  /** Requires the condition of at least one of the values. */
  Conditions andAny(String condition, List<?> choices) {
    sql.append(" AND (")
        .append(String.join(" OR ", Collections.nCopies(choices.size(), condition)))
        .append(')');
    values.addAll(choices);
    return this;
  }

  /**
   * Requires a record of the block, numbered from first to last. It gives one bound on each side,
   * since SQLite takes only one from several.
   */
  Conditions inBlock(long block, long first, long last) {
    return and("seq >= ?", Math.max(first, block * AuditLog.BLOCK))
        .and("seq <= ?", Math.min(last, (block + 1) * AuditLog.BLOCK - 1));
  }

  ResultIterable<AuditRecord> records(Handle handle, String rest) {
    return select(handle, AuditEntry.COLUMNS + " FROM audit", rest)
        .map((row, context) -> AuditRecord.read(row));
  }

  Query select(Handle handle, String what, String rest) {
    return handle.select("SELECT " + what + " WHERE " + sql + " " + rest, values.toArray());
  }
}
