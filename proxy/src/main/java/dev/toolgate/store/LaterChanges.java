package dev.toolgate.store;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Carries into a restored database what must not be undone: the revocations and the spending that
 * the replaced database has seen since the backup.
 */
final class LaterChanges {
  /** Rows that let someone in or let a call run, and the columns that identify each. */
  private record Grants(String table, String condition, String... keys) {}

  private static final List<Grants> GRANTS =
      List.of(
          new Grants("settings", "section IN ('USERS', 'CONNECTIONS')", "section", "name"),
          new Grants("accounts", "TRUE", "name"),
          new Grants("passkeys", "TRUE", "id"),
          new Grants("console_sessions", "TRUE", "hash"),
          new Grants("oauth_clients", "TRUE", "id"),
          new Grants("oauth_grants", "TRUE", "id"),
          new Grants("oauth_access_tokens", "TRUE", "hash"),
          new Grants("allowances", "TRUE", "id"),
          new Grants("push_subscriptions", "TRUE", "id"),
          new Grants("user_secrets", "TRUE", "user_name", "server", "name"),
          new Grants("server_grants", "TRUE", "server", "user_name"));

  private static final List<String> COUNTS =
      List.of("tallies", "escalations", "spent_proofs", "throttles");

  private LaterChanges() {}

  /**
   * Changes nothing and returns false, unless the replaced database is a later state of the backup.
   */
  static boolean carry(Handle replaced, Handle restored) {
    if (!continues(replaced, restored)) {
      return false;
    }
    GRANTS.forEach(grants -> carry(grants, replaced, restored));
    TableCopy.copy(COUNTS, replaced, restored);
    return true;
  }

  /**
   * A row that was deleted is deleted, one that was changed is changed, and a new one is left out.
   */
  private static void carry(Grants grants, Handle replaced, Handle restored) {
    String table = grants.table();
    String where = " WHERE " + bound(Stream.of(grants.keys()), " AND ");
    for (Map<String, Object> row :
        restored
            .select("SELECT * FROM " + table + " WHERE " + grants.condition())
            .mapToMap()
            .list()) {
      String columns = bound(row.keySet().stream(), ", ");
      replaced
          .createQuery("SELECT * FROM " + table + where)
          .bindMap(row)
          .mapToMap()
          .findOne()
          .ifPresentOrElse(
              later ->
                  restored
                      .createUpdate("UPDATE " + table + " SET " + columns + where)
                      .bindMap(later)
                      .execute(),
              () -> restored.createUpdate("DELETE FROM " + table + where).bindMap(row).execute());
    }
  }

  private static String bound(Stream<String> columns, String separator) {
    return columns.map(column -> column + " = :" + column).collect(joining(separator));
  }

  /**
   * Whether the replaced log holds the backup's last record, or has pruned it under the same key.
   * Any other database lacks people whom nobody has revoked.
   */
  private static boolean continues(Handle replaced, Handle restored) {
    long last = restored.select("SELECT coalesce(max(seq), 0) FROM audit").mapTo(Long.class).one();
    boolean pruned =
        replaced.select("SELECT seq FROM audit_checkpoint").mapTo(Long.class).one() >= last;
    String mark =
        pruned ? "SELECT sealed FROM key_check" : "SELECT hash FROM audit WHERE seq = " + last;
    return restored
        .select(mark)
        .mapTo(String.class)
        .list()
        .equals(replaced.select(mark).mapTo(String.class).list());
  }
}
