package dev.toolgate.cli;

import dev.toolgate.sandbox.SandboxTrial;
import dev.toolgate.serve.Gateway;
import dev.toolgate.serve.Greeting;
import dev.toolgate.serve.Logging;
import dev.toolgate.serve.StarterConfig;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.upstream.stdio.Orphans;
import io.github.bucket4j.TimeMeter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code toolgate serve}. */
@Command(
    name = "serve",
    description = "Run the gateway.",
    showEndOfOptionsDelimiterInUsageHelp = true)
final class ServeCommand implements Callable<Integer> {
  @Mixin private ConfigOption config;

  @Parameters(
      paramLabel = "SERVER COMMAND",
      description =
          "A stdio MCP server to put behind the gateway for this run, beside those configured.")
  private List<String> command = List.of();

  @Override
  public Integer call() throws InterruptedException {
    Path directory = Path.of("").toAbsolutePath();
    try {
      if (!config.given()) {
        StarterConfig.write(config.file(), directory, ServeCommand::sandboxWorks);
      }
    } catch (IOException e) {
      throw new Failure(1, "cannot write " + config.file() + ": " + e.getMessage());
    }
    StartOptions options =
        StarterConfig.options(config.file(), System.getenv(), command, directory);
    Logging.asJson(options.config().jsonLogs());
    Orphans.prevent(options.config().dataDir());
    Gateway gateway = Gateway.start(options, Clock.systemUTC(), TimeMeter.SYSTEM_NANOTIME);
    Runtime.getRuntime().addShutdownHook(new Thread(gateway::close));
    System.out.println(gateway.bean(Greeting.class).text(Terminal.present()));
    Thread.currentThread().join();
    return 0;
  }

  private static boolean sandboxWorks() {
    Optional<String> obstacle = SandboxTrial.obstacle();
    obstacle.ifPresent(
        reason ->
            System.err.println(
                "There is no sandbox here, so commands that run code will wait for you: "
                    + reason
                    + ". Then take the # off `shell` and `sandbox` in the starter policy."));
    return obstacle.isEmpty();
  }
}
