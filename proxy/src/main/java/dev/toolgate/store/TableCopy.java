package dev.toolgate.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * Copies every table between SQLite and PostgreSQL. SQLite's catalog names them, so none is listed
 * here.
 */
final class TableCopy {
  private static final int ROWS = 500;
  private static final int BATCH_CHARACTERS = 4 << 20;

  private TableCopy() {}

  /** Replaces the rows of a new SQLite database with one moment's rows in PostgreSQL. */
  static void toSqlite(Handle postgresql, Handle sqlite) {
    postgresql.useTransaction(
        snapshot -> {
          snapshot.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY");
          // The disk may take longer over a table than a gateway's transaction is allowed to pause.
          snapshot.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
          String migrations = "SELECT version FROM flyway_schema_history WHERE version IS NOT NULL";
          if (!snapshot
              .select(migrations)
              .mapTo(String.class)
              .set()
              .equals(sqlite.select(migrations).mapTo(String.class).set())) {
            throw new StoreException(
                "another release last opened the database; back it up with that release");
          }
          copy(tables(sqlite), snapshot, sqlite);
        });
  }

  /** Replaces PostgreSQL's rows, in the caller's transaction. */
  static void toPostgresql(Handle sqlite, Handle postgresql) {
    postgresql.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
    List<String> tables = tables(sqlite);
    postgresql.execute(
        "TRUNCATE "
            + tables.stream().map(TableCopy::quoted).collect(joining(", "))
            + " RESTART IDENTITY");
    copy(tables, sqlite, postgresql);
    for (Map<String, Object> serial :
        sqlite
            .select(
                """
        SELECT s.name AS owner, c.name AS field, s.seq FROM sqlite_sequence s, pragma_table_info(s.name) c WHERE c.pk = 1 AND s.seq > 0
        """)
            .mapToMap()
            .list()) {
      postgresql
          .select(
              "SELECT setval(pg_get_serial_sequence(?, ?), ?)",
              serial.get("owner"),
              serial.get("field"),
              serial.get("seq"))
          .mapTo(Long.class)
          .one();
    }
  }

  /**
   * Tables come in the order in which they were made, so that each follows those that it refers to.
   */
  private static List<String> tables(Handle sqlite) {
    return sqlite
        .select(
            """
        SELECT name FROM sqlite_master
        WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT IN ('flyway_schema_history', 'write_lock') ORDER BY rowid
        """)
        .mapTo(String.class)
        .list();
  }

  /** Replaces the rows of these tables. */
  static void copy(List<String> tables, Handle from, Handle to) {
    for (String table : tables) {
      try {
        to.execute("DELETE FROM " + quoted(table));
        copy(quoted(table), from.getConnection(), to.getConnection());
      } catch (SQLException e) {
        // A failed batch's own message quotes its rows.
        throw new StoreException(
            "cannot copy the table " + table, requireNonNullElse(e.getNextException(), e));
      }
    }
  }

  private static void copy(String table, Connection from, Connection to) throws SQLException {
    try (Statement query = from.createStatement()) {
      query.setFetchSize(ROWS);
      ResultSet rows = query.executeQuery("SELECT * FROM " + table);
      List<String> columns = new ArrayList<>();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        columns.add(quoted(rows.getMetaData().getColumnName(i)));
      }
      String values = String.join(", ", Collections.nCopies(columns.size(), "?"));
      try (PreparedStatement insert =
          to.prepareStatement(
              "INSERT INTO "
                  + table
                  + " ("
                  + String.join(", ", columns)
                  + ") VALUES ("
                  + values
                  + ")")) {
        long waiting = 0;
        while (rows.next()) {
          for (int i = 1; i <= columns.size(); i++) {
            Object value = rows.getObject(i);
            insert.setObject(
                i, value instanceof Integer number ? (Object) number.longValue() : value);
            waiting += 64 + (value instanceof String text ? text.length() : 0);
          }
          insert.addBatch();
          if (waiting > BATCH_CHARACTERS) {
            insert.executeBatch();
            waiting = 0;
          }
        }
        insert.executeBatch();
      }
    }
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
