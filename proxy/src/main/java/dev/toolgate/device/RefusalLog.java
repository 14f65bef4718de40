package dev.toolgate.device;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.toolgate.config.CeilingConfig;
import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.store.PrivateFiles;
import dev.toolgate.text.Visible;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * This machine's own record of what it refused.
 *
 * @param directory where {@code device.log} is kept as well, if anywhere
 */
record RefusalLog(PrintStream errors, @Nullable Path directory, Clock clock) {
  private static final long ROTATE_AT = 8 << 20;

  /** Under SSH the error output leaves this machine, so a file keeps a copy. */
  static RefusalLog of(CeilingConfig ceiling, Map<String, String> environment, Clock clock) {
    Path own = CeilingConfig.ownDirectory(ceiling.file(), environment);
    return new RefusalLog(
        System.err, environment.containsKey("SSH_CONNECTION") ? own : null, clock);
  }

  void refused(String what) {
    String line = clock.instant() + " refused " + Visible.shortened(Secrets.mask(what), 2000);
    errors.println(line);
    if (directory == null) {
      return;
    }
    Path file = directory.resolve("device.log");
    try {
      PrivateFiles.directory(directory);
      if (file.toFile().length() > ROTATE_AT) {
        Files.move(file, directory.resolve("device.log.1"), REPLACE_EXISTING);
      }
      Files.writeString(file, line + "\n", CREATE, APPEND);
    } catch (IOException e) {
      errors.println("toolgate: cannot write " + file + ": " + e.getMessage());
    }
  }
}
