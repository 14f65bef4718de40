package dev.toolgate.audit;

import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.settings.Settings;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.Signals;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClock;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;

/** An audit log and its database, with no gateway around them. */
abstract class AuditFixture {
  final TestClock clock = new TestClock();
  @AutoClose private final Scheduler scheduler = new Scheduler();
  private Signals signals;
  Database database;
  Settings settings;
  Audit audit;
  AuditLog log;

  /** Takes the configuration, and the database's URL or null for SQLite. */
  void open(String yaml, String url) {
    Path dir = Scratch.directory();
    Config config =
        ConfigFile.parse(yaml, dir.resolve("toolgate.yaml"), Map.of("HOME", dir.toString()));
    database = Database.open(dir, url);
    signals = new Signals(database);
    settings =
        new Settings(
            new StartOptions(config, Map.of(), Map.of()),
            database,
            Sealer.open(dir, null),
            signals);
    audit = writer();
    log = new AuditLog(database);
  }

  @AfterEach
  void close() {
    audit.close();
    signals.close();
    database.close();
  }

  Audit writer() {
    return new Audit(database, settings, new Redactor(settings), clock);
  }

  void prune() {
    new AuditMaintenance(database, settings, audit, log, scheduler, clock).prune();
  }
}
