package dev.toolgate.cli;

import dev.toolgate.endpoint.bridge.Bridge;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code toolgate stdio}. */
@Command(
    name = "stdio",
    description = {
      "Bridges a client that only starts processes to a running gateway.",
      "Set TOOLGATE_TOKEN to a connection's token, and TOOLGATE_URL to the gateway's address."
    })
final class StdioCommand implements Callable<Integer> {
  /** Long enough for a gateway to restart, and shorter than clients wait for an answer. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Override
  public Integer call() throws IOException, InterruptedException {
    String token = System.getenv().getOrDefault("TOOLGATE_TOKEN", "").strip();
    if (!token.matches("[ -~]+")) {
      throw new Failure(
          2, "set TOOLGATE_TOKEN to a connection's token, in the env of the client's server entry");
    }
    URI endpoint = URI.create(ApiClient.gatewayUrl() + "/mcp");
    new Bridge(endpoint, token, PATIENCE, System.out, System.err).run(System.in);
    return 0;
  }
}
