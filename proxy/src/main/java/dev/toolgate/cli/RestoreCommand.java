package dev.toolgate.cli;

import dev.toolgate.audit.RestoreRecord;
import dev.toolgate.config.Config;
import dev.toolgate.store.Restore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code toolgate restore}. */
@Command(
    name = "restore",
    description =
        "Puts a backup in the database's place, on SQLite or PostgreSQL. Stop the gateway first.")
final class RestoreCommand implements Callable<Integer> {
  @Mixin private ConfigOption config;

  @Parameters(paramLabel = "PATH", description = "A file that `toolgate backup` wrote.")
  private Path source = Path.of("");

  @Override
  public Integer call() {
    Config loaded = config.load();
    Path aside =
        loaded
            .dataDir()
            .resolve(
                "replaced-"
                    + Instant.now().truncatedTo(ChronoUnit.MILLIS).toString().replace(":", ""));
    boolean carried =
        new Restore(loaded, source, aside).run(RestoreRecord.of(source, Clock.systemUTC()));
    System.out.println("Restored " + source + ". Requests that were open have expired.");
    System.out.println(
        carried
            ? "Users, tokens and allowances that were revoked since stay revoked, and budgets keep their counts."
            : "No later state of this database could be read. So revoke again what you revoked after the backup; budgets have forgotten the calls since.");
    if (Files.exists(aside)) {
      System.out.println("What it replaced is in " + aside + ".");
    }
    return 0;
  }
}
