package dev.toolgate.store;

import dev.toolgate.concurrent.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Connections, migrations and transactions, on SQLite or PostgreSQL.
 *
 * <p>Writers take turns, also across replicas, so a transaction that reads and then writes needs no
 * further locking and behaves the same on both databases. All methods but {@link #async} and {@link
 * #background} block, and throw {@link JdbiException} or {@link StoreException} when the database
 * fails.
 */
public final class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final int THREADS = 4;

  private final SqlDialect dialect;
  private final DatabasePool pool;
  private final Jdbi jdbi;
  private final ReentrantLock writer = new ReentrantLock(true);
  private final List<Runnable> afterCommit = new ArrayList<>(); // guarded by writer
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(50_000),
          Threads.daemon("store"));

  private Database(DatabasePool pool) {
    this.pool = pool;
    dialect = pool.dialect();
    jdbi = Jdbi.create(pool::borrow);
    // Jdbi would otherwise quote a failed statement's arguments, which may be secrets.
    jdbi.getConfig(StatementExceptions.class)
        .setMessageRendering(StatementExceptions.MessageRendering.NONE);
  }

  /**
   * Opens PostgreSQL at the JDBC URL, or else {@code toolgate.db} in the directory, and migrates
   * it.
   */
  public static Database open(Path dataDir, @Nullable String url) {
    return open(dataDir, url, /* serving= */ false, /* migrating= */ true);
  }

  /** As {@link #open}, for a gateway, of which SQLite takes one at a time. */
  public static Database openToServe(Path dataDir, @Nullable String url) {
    return open(dataDir, url, /* serving= */ true, /* migrating= */ true);
  }

  /**
   * As {@link #open}, for a command that only reads, and so must not migrate under a running
   * gateway.
   */
  public static Database openToRead(Path dataDir, @Nullable String url) {
    return open(dataDir, url, /* serving= */ false, /* migrating= */ false);
  }

  private static Database open(
      Path dataDir, @Nullable String url, boolean serving, boolean migrating) {
    Path file = dataDir.resolve("toolgate.db");
    Database database = null;
    try {
      PrivateFiles.directory(dataDir);
      database =
          new Database(
              url == null
                  ? DatabasePool.sqlite(new SqliteFile(file, serving), 2 * THREADS)
                  : DatabasePool.postgresql(url, 2 * THREADS));
      if (migrating) {
        database.migrate();
      }
      return database;
    } catch (IOException | RuntimeException e) {
      if (database != null) {
        database.close();
      }
      throw new StoreException("cannot open " + (url == null ? file : "the database"), e);
    }
  }

  private void migrate() {
    Flyway flyway =
        Flyway.configure()
            .dataSource(pool.dataSource())
            .locations("classpath:db")
            .placeholders(Map.of("numbered", dialect.numbered, "serial", dialect.serial))
            .ignoreMigrationPatterns(new String[0]) // so that a newer release's database is refused
            .load();
    try {
      flyway.migrate();
    } catch (FlywayValidateException e) {
      boolean newer =
          Stream.of(flyway.info().all())
              .anyMatch(step -> step.getState() == MigrationState.FUTURE_SUCCESS);
      throw new StoreException(
          newer
              ? "a newer release has upgraded it; run that release, or restore a backup"
              : "its migrations are not those of this release; run the build that made it");
    }
  }

  /** Whether other replicas may be using this database too. */
  public boolean shared() {
    return dialect == SqlDialect.POSTGRESQL;
  }

  /** Whether PostgreSQL is known to be out of reach, so that all work fails at once. */
  public boolean lost() {
    return pool.lost();
  }

  /** Commits a write that changes nothing, and so throws if the database takes none. */
  public void probe() {
    update(
        handle -> {
          handle.execute("INSERT INTO write_lock VALUES (1)");
          handle.execute("DELETE FROM write_lock");
        });
  }

  /** Runs queries. Inside a {@link #write} on this thread, they join its transaction. */
  public <T extends @Nullable Object> T read(Function<Handle, T> work) {
    return jdbi.withHandle(work::apply);
  }

  /** Runs a durable transaction, which an exception rolls back. A nested one joins the outer. */
  public <T extends @Nullable Object> T write(Function<Handle, T> work) {
    if (writing()) {
      return read(work);
    }
    List<Runnable> actions;
    T result;
    lockWriter();
    try {
      result =
          jdbi.inTransaction(
              handle -> {
                handle.execute(dialect.lock);
                return work.apply(handle);
              });
      actions = List.copyOf(afterCommit);
    } finally {
      afterCommit.clear();
      writer.unlock();
    }
    actions.forEach(Runnable::run);
    return result;
  }

  /** As {@link #write}, for work with no result. */
  public void update(Consumer<Handle> work) {
    write(
        handle -> {
          work.accept(handle);
          return true;
        });
  }

  /** Runs the action once this thread's transaction has committed, or now if there is none. */
  public void afterCommit(Runnable action) {
    if (writing()) {
      afterCommit.add(action);
    } else {
      action.run();
    }
  }

  /**
   * Runs blocking work away from the event loops, once for each subscription. A null result gives
   * an empty Mono. Cancelling the subscription neither stops nor interrupts the work.
   */
  public <T> Mono<T> async(Supplier<? extends @Nullable T> work) {
    return Mono.fromFuture(() -> submit(work), true);
  }

  /** Starts blocking work that nothing waits for. Its failure is only logged. */
  public void background(Runnable work) {
    async(
            () -> {
              work.run();
              return true;
            })
        .subscribe(null, error -> LOG.debug("Background work on the database failed", error));
  }

  // A future also reports errors such as StackOverflowError, which Reactor's schedulers would lose.
  private <T> CompletableFuture<T> submit(Supplier<? extends @Nullable T> work) {
    try {
      return CompletableFuture.supplyAsync(work::get, workers);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(
          new StoreException("the database is overloaded or closed"));
    }
  }

  /** Opens a connection of its own for one thread that appends at a high rate. */
  public Appender appender(boolean fullSync) throws SQLException {
    Connection connection = connect();
    try {
      if (!fullSync) {
        dialect.relaxSync(connection);
      }
      connection.setAutoCommit(false);
      return new Appender(connection);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  Connection connect() throws SQLException {
    return pool.connect();
  }

  void reconnect() {
    pool.renew();
  }

  boolean writing() {
    return writer.isHeldByCurrentThread();
  }

  private void lockWriter() {
    pool.requireFile();
    try {
      if (lost() || !writer.tryLock(15, TimeUnit.SECONDS)) {
        throw new StoreException("the database is not answering");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException("interrupted while waiting for the database");
    }
  }

  @Override
  public void close() {
    workers.shutdown();
    try {
      workers.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    pool.close();
  }

  /** JDBC work. */
  public interface Work {
    void run() throws SQLException;
  }

  /** Plain JDBC transactions that take their turn among the writers. Close it after a failure. */
  public final class Appender implements AutoCloseable {
    private final Connection connection;

    private Appender(Connection connection) {
      this.connection = connection;
    }

    public Connection connection() {
      return connection;
    }

    public void commit(Work work) throws SQLException {
      lockWriter();
      try {
        if (shared()) {
          try (Statement statement = connection.createStatement()) {
            statement.execute(dialect.lock);
          }
        }
        work.run();
        connection.commit();
      } catch (SQLException | RuntimeException e) {
        close();
        throw e;
      } finally {
        writer.unlock();
      }
    }

    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }
}
