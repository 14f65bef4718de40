package dev.toolgate.audit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.Handle;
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

  Conditions inBlock(long block) {
    return and("seq >= ?", block * AuditLog.BLOCK).and("seq < ?", (block + 1) * AuditLog.BLOCK);
  }

  Query select(Handle handle, String what, String rest) {
    return handle.select("SELECT " + what + " WHERE " + sql + " " + rest, values.toArray());
  }
}
