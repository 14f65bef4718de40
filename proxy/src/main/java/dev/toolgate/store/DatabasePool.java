package dev.toolgate.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.toolgate.concurrent.Threads;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connections to the database. While PostgreSQL cannot be reached, callers fail at once instead of
 * queueing behind each other's timeouts, and one thread watches for its return.
 */
final class DatabasePool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DatabasePool.class);

  private final SqlDialect dialect;
  private final String url;
  private final @Nullable SqliteFile file;
  private final HikariDataSource pooled;
  private final AtomicBoolean lost = new AtomicBoolean();

  static DatabasePool postgresql(String url, int size) {
    return new DatabasePool(SqlDialect.POSTGRESQL, url, null, size);
  }

  /** A pool for the SQLite file. Closing the pool closes the file. */
  static DatabasePool sqlite(SqliteFile file, int size) {
    try {
      return new DatabasePool(SqlDialect.SQLITE, file.url(), file, size);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private DatabasePool(SqlDialect dialect, String url, @Nullable SqliteFile file, int size) {
    this.file = file;
    this.dialect = dialect;
    this.url = url;
    HikariConfig config = new HikariConfig();
    config.setPoolName("toolgate-pool");
    config.setJdbcUrl(url);
    config.setDataSourceProperties(dialect.connectionProperties());
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(5000);
    config.setValidationTimeout(2000);
    pooled = new HikariDataSource(config);
  }

  SqlDialect dialect() {
    return dialect;
  }

  DataSource dataSource() {
    return pooled;
  }

  boolean lost() {
    return lost.get();
  }

  Connection borrow() throws SQLException {
    return guarded(pooled::getConnection);
  }

  /** A connection outside the pool, for a thread that keeps it. */
  Connection connect() throws SQLException {
    return guarded(() -> DriverManager.getConnection(url, dialect.connectionProperties()));
  }

  /** Drops the pooled connections, since after one has failed the others are probably dead too. */
  void renew() {
    pooled.getHikariPoolMXBean().softEvictConnections();
  }

  void requireFile() {
    if (file != null) {
      file.requireInPlace();
    }
  }

  private interface Source {
    Connection open() throws SQLException;
  }

  private Connection guarded(Source source) throws SQLException {
    requireFile();
    if (lost()) {
      throw new SQLException("the database cannot be reached");
    }
    try {
      return source.open();
    } catch (SQLException e) {
      boolean stopping = pooled.isClosed() || Thread.currentThread().isInterrupted();
      if (dialect == SqlDialect.POSTGRESQL && !stopping && !lost.getAndSet(true)) {
        LOG.error("The database cannot be reached, so calls are refused: {}", Threads.reason(e));
        Threads.start("database-watch", this::awaitReturn);
      }
      throw e;
    }
  }

  private void awaitReturn() {
    while (!pooled.isClosed()) {
      renew();
      try {
        pooled.getConnection().close();
        LOG.info("The database is answering again");
        lost.set(false);
        return;
      } catch (SQLException e) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
      }
    }
  }

  @Override
  public void close() {
    pooled.close();
    if (file != null) {
      file.close();
    }
  }
}
