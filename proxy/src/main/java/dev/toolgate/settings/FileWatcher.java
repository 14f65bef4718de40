package dev.toolgate.settings;

import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.Document;
import dev.toolgate.store.Scheduler;
import io.micronaut.context.annotation.Context;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies edits to the file while the gateway runs. It polls, which also works behind a symlink, on
 * a mounted volume, and with editors that replace the file.
 */
@Context
final class FileWatcher {
  private static final Logger LOG = LoggerFactory.getLogger(FileWatcher.class);

  private final StartOptions options;
  private final Settings settings;
  private String seen;

  /** The last edit, if it could not be applied. It is reported only once. */
  private @Nullable String refused;

  FileWatcher(StartOptions options, Settings settings, Scheduler scheduler) {
    this.options = options;
    this.settings = settings;
    seen = options.config().fileText();

    scheduler.every(Duration.ofMillis(400), "read the configuration file", this::look);
    // A signal can be lost, and the command line's changes to SQLite send none.
    scheduler.every(Duration.ofSeconds(1), "read the stored settings", settings::reload);
  }

  private void look() {
    Config started = options.config();
    // The gateway edits the file too, so only the settings know which text is in force.
    String inForce = settings.current().fileText();
    String text = Document.text(started.file());
    // A file that is being written may be a valid but shorter configuration, so it must hold still.
    boolean still = text.equals(seen);
    seen = text;
    if (!still || text.equals(refused == null ? inForce : refused)) {
      return;
    }
    refused = text;
    try {
      if (text.isBlank()) {
        throw new ConfigException(started.file() + ": is empty; write {} to drop all that it had");
      }
      Config edited = ConfigFile.parse(text, started.file(), options.environment());
      if (!edited.dataDir().equals(started.dataDir())) {
        throw new ConfigException(started.file() + ": dataDir changes only with a restart");
      }
      settings.replaceFile(inForce, edited);
      refused = null;
      if (!fixedKeys(edited).equals(fixedKeys(started))) {
        LOG.warn(
            "Changes to listen, database, secretKey, tls, audit.sync, logs and traces wait for a restart");
      } else {
        LOG.info("Applied the edit to {}", started.file());
      }
    } catch (ConfigException e) {
      LOG.error(
          "The edit is not applied, and the last good configuration stays: {}", e.getMessage());
    }
  }

  private static List<@Nullable Object> fixedKeys(Config config) {
    return Arrays.asList(
        config.host(),
        config.port(),
        config.database(),
        config.secretKey(),
        config.tls(),
        config.audit().fullSync(),
        config.jsonLogs(),
        config.tracesEndpoint());
  }
}
