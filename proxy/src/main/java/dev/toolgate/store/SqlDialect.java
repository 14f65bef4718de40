package dev.toolgate.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;

/** All that differs between the two databases. */
enum SqlDialect {
  SQLITE(
      "INTEGER PRIMARY KEY",
      "INTEGER PRIMARY KEY AUTOINCREMENT",
      "UPDATE write_lock SET held = 1 WHERE held = 0") {
    @Override
    Properties connectionProperties() {
      Properties properties = new Properties();
      properties.putAll(
          Map.of(
              "journal_mode",
              "WAL",
              "synchronous",
              "FULL",
              "busy_timeout",
              "10000",
              // Each connection would keep 2 MiB of pages that the system's cache has too.
              "cache_size",
              "-256",
              "foreign_keys",
              "true",
              "jdbc.get_generated_keys",
              "false"));
      return properties;
    }

    @Override
    void relaxSync(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute("PRAGMA synchronous = NORMAL");
        // Each checkpoint flushes the disk twice while calls wait, so let the log reach 32 MiB
        // first.
        statement.execute("PRAGMA wal_autocheckpoint = 8192");
      }
    }
  },

  POSTGRESQL(
      "BIGINT PRIMARY KEY", "BIGSERIAL PRIMARY KEY", "LOCK TABLE write_lock IN EXCLUSIVE MODE") {
    @Override
    Properties connectionProperties() {
      Properties properties = new Properties();
      // A replica that is cut off in mid-transaction must not hold the others up for long.
      properties.putAll(
          Map.of(
              "connectTimeout",
              "5",
              "socketTimeout",
              "30",
              "tcpKeepAlive",
              "true",
              // After a failover, no connection may settle on a server that only reads.
              "targetServerType",
              "primary",
              "reWriteBatchedInserts",
              "true",
              "logServerErrorDetail",
              "false",
              "ApplicationName",
              "toolgate",
              "options",
              "-c idle_in_transaction_session_timeout=20000"));
      return properties;
    }

    @Override
    void relaxSync(Connection connection) {
      // Commits stay synchronous, since an asynchronous one would not survive a crash of the
      // database.
    }
  };

  /** The type of a primary key that the writer numbers. */
  final String numbered;

  /** The type of an auto-increment primary key. */
  final String serial;

  /** A transaction's first statement, which makes every other process's writer wait. */
  final String lock;

  SqlDialect(String numbered, String serial, String lock) {
    this.numbered = numbered;
    this.serial = serial;
    this.lock = lock;
  }

  abstract Properties connectionProperties();

  /** Makes commits survive a killed process but not a power cut, which is much faster. */
  abstract void relaxSync(Connection connection) throws SQLException;
}
