package dev.toolgate.cli;

import dev.toolgate.config.CeilingConfig;
import dev.toolgate.device.Device;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code toolgate device}. */
@Command(
    name = "device",
    description = "Runs a stdio MCP server, and checks every call against this machine's ceiling.")
final class DeviceCommand implements Callable<Integer> {
  @Option(names = "--ceiling", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}")
  private Path ceiling =
      File.separatorChar == '/'
          ? Path.of("/etc/toolgate/ceiling.toml")
          : Path.of(
              System.getenv().getOrDefault("ProgramData", "C:\\ProgramData"),
              "toolgate",
              "ceiling.toml");

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description = "The server's command, after --.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() {
    try {
      return Device.run(CeilingConfig.load(ceiling, System.getenv(), command), command);
    } catch (IOException e) {
      throw new Failure(2, String.valueOf(e.getMessage()));
    }
  }
}
