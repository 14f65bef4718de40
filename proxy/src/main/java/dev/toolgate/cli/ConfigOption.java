package dev.toolgate.cli;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --config} option. */
final class ConfigOption {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The configuration file. Default: ~/.toolgate/toolgate.yaml")
  private @Nullable Path file;

  boolean given() {
    return file != null;
  }

  /** Never a file in the working directory, where a cloned repository could supply it. */
  Path file() {
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    return file != null ? file : Path.of(home, ".toolgate", "toolgate.yaml");
  }

  Config load() {
    return ConfigFile.load(file(), System.getenv());
  }
}
