package dev.toolgate.store;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.config.Config;
import dev.toolgate.policy.text.DataFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** Puts a {@link Backup} in the place of the stored state, which it first sets aside. */
public final class Restore {
  private final Config config;
  private final Path source;
  private final Path aside;

  /**
   * @param aside a directory, not yet made, for what is replaced
   */
  public Restore(Config config, Path source, Path aside) {
    this.config = config;
    this.source = source;
    this.aside = aside;
  }

  /**
   * Nothing is changed until the backup has been checked, migrated and unlocked.
   *
   * @param record writes the restore into the backup's audit log
   * @return whether the {@link LaterChanges} were known, and have been kept
   */
  public boolean run(Consumer<Handle> record) {
    if (!Files.isRegularFile(source)) {
      throw new StoreException(source + " is no file; give one that `toolgate backup` wrote");
    }
    try {
      PrivateFiles.directory(config.dataDir());
      try (StagingArea staging = StagingArea.in(config.dataDir())) {
        PrivateFiles.create(staging.file(), "");
        try (OutputStream copy = Files.newOutputStream(staging.file())) {
          Files.copy(source, copy);
        }
        String saved = takeKey(staging);
        String key;
        String url = config.database();
        boolean carried;
        try (Database staged = migrate(staging)) {
          carried = carryLaterChanges(staged);
          key = keyToInstall(staged, saved);
          staged.update(
              handle ->
                  handle
                      .createScript(DataFile.text(Restore.class, "after-restore.sql"))
                      .executeAsSeparateStatements());
          staged.update(record);
          if (url != null) {
            intoPostgresql(staged, url);
            installKey(key);
          }
        }
        if (url == null) {
          intoSqlite(staging.file(), key);
        }
        return carried;
      }
    } catch (IOException | SQLException | JdbiException e) {
      throw new StoreException("cannot restore " + source, e);
    }
  }

  /** The replaced database is read as it is, since it may be damaged or a newer release's. */
  private boolean carryLaterChanges(Database staged) {
    String url = config.database();
    Path file = config.dataDir().resolve("toolgate.db");
    try (Handle replaced =
        url == null
            ? Jdbi.open("jdbc:sqlite:" + file.toUri() + "?mode=ro")
            : Jdbi.open(url, SqlDialect.POSTGRESQL.connectionProperties())) {
      return staged.write(restored -> LaterChanges.carry(replaced, restored));
    } catch (JdbiException | StoreException unreadable) {
      return false;
    }
  }

  /**
   * Checks the file, and takes the generated key out of it. A plain copy of a database has none.
   */
  private @Nullable String takeKey(StagingArea staging) {
    String problem = source + " is damaged, or is no backup of Toolgate's";
    try (Handle copy = staging.open()) {
      if (!copy.select("PRAGMA quick_check").mapTo(String.class).first().equals("ok")) {
        throw new StoreException(problem);
      }
      copy.select("SELECT sealed FROM key_check").mapTo(String.class).list();
      copy.execute("CREATE TABLE IF NOT EXISTS backup_key (secret TEXT)");
      String key =
          copy.select("SELECT secret FROM backup_key WHERE secret IS NOT NULL")
              .mapTo(String.class)
              .findFirst()
              .orElse(null);
      copy.select("PRAGMA secure_delete = ON").mapTo(String.class).one();
      copy.execute("DROP TABLE backup_key");
      return key;
    } catch (JdbiException e) {
      throw new StoreException(problem);
    }
  }

  /**
   * Makes the staged database open with the key that the gateway will have. That is the configured
   * one if there is one, and otherwise the result, which belongs in the data directory.
   */
  private @Nullable String keyToInstall(Database staged, @Nullable String saved)
      throws IOException {
    String configured = config.secretKey();
    if (configured != null && new Sealer(configured).held(staged) != null) {
      return null;
    }
    String generated = saved != null ? saved : Backup.generatedKey(config.dataDir());
    String held = generated == null ? null : new Sealer(generated).held(staged);
    if (generated == null || held == null) {
      throw new StoreException(
          source + " was sealed with a key that it does not hold; set secretKey to that key");
    }
    if (configured == null) {
      return generated;
    }
    new Sealer(configured).hold(staged, held.isEmpty() ? generated : held);
    return null;
  }

  private void intoSqlite(Path staged, @Nullable String key) throws IOException {
    FileChannel claim =
        SqliteFile.claim(
            config.dataDir().resolve("serve.lock"),
            "a gateway is using " + config.dataDir() + "; stop it first");
    try (claim) {
      for (String name : List.of("toolgate.db", "toolgate.db-wal", "toolgate.db-shm")) {
        setAside(name);
      }
      installKey(key);
      Files.move(staged, config.dataDir().resolve("toolgate.db"));
    }
  }

  private void intoPostgresql(Database staged, String url) throws IOException, SQLException {
    requireNoGateway(url);
    try (Database target = Database.open(config.dataDir(), url)) {
      if (target.read(
              handle -> handle.select("SELECT count(*) FROM key_check").mapTo(Long.class).one())
          > 0) {
        PrivateFiles.directory(aside);
        Backup.write(config, aside.resolve("toolgate.backup"));
      }
      staged.read(
          from -> {
            target.update(to -> TableCopy.toPostgresql(from, to));
            return true;
          });
    }
  }

  /** A gateway that has just stopped may keep a connection for a few seconds more. */
  private static void requireNoGateway(String url) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(url, SqlDialect.POSTGRESQL.connectionProperties());
        Handle handle = Jdbi.open(connection)) {
      for (int tries = 0;
          handle
                  .select(
                      """
          SELECT count(*) FROM pg_stat_activity
          WHERE datname = current_database() AND application_name = current_setting('application_name') AND pid <> pg_backend_pid()
          """)
                  .mapTo(Long.class)
                  .one()
              > 0;
          tries++) {
        if (tries == 30) {
          throw new StoreException("a gateway is using the database; stop every replica first");
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }
  }

  private void installKey(@Nullable String key) throws IOException {
    if (key != null) {
      setAside(Sealer.FILE);
      PrivateFiles.create(config.dataDir().resolve(Sealer.FILE), key + "\n");
    }
  }

  private void setAside(String name) throws IOException {
    Path file = config.dataDir().resolve(name);
    if (Files.exists(file)) {
      PrivateFiles.directory(aside);
      Files.move(file, aside.resolve(name));
    }
  }

  /** The error names the backup, since the staged copy is gone by the time it is read. */
  private Database migrate(StagingArea staging) {
    try {
      return Database.open(staging.directory(), null);
    } catch (StoreException e) {
      throw new StoreException("cannot restore " + source, requireNonNullElse(e.getCause(), e));
    }
  }
}
