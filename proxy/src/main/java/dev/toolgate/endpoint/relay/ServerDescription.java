package dev.toolgate.endpoint.relay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.json.Json;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;

/** What Toolgate tells a client of itself, in answer to {@code initialize} or discovery. */
@Singleton
public final class ServerDescription {
  private static final String INSTRUCTIONS =
      """
      These tools come through Toolgate, which may hold a call until a person approves it. \
      A held call has not run, and returns a pending message with an id. Tell your user, \
      call approval_wait with that id until the request is settled, and if it is approved repeat \
      the call with the same arguments. Do not retry or work around a call that was denied.""";

  private final Upstreams upstreams;

  ServerDescription(Upstreams upstreams) {
    this.upstreams = upstreams;
  }

  /** Declares everything, since a server that offers it can be added at any time. */
  public CompletableFuture<ObjectNode> to(Connection connection) {
    ObjectNode result = Json.object();
    ObjectNode capabilities = result.putObject("capabilities");
    capabilities.putObject("tools").put("listChanged", true);
    capabilities.putObject("prompts").put("listChanged", true);
    capabilities.putObject("resources").put("subscribe", true).put("listChanged", true);
    capabilities.putObject("completions");
    capabilities.putObject("logging");
    return upstreams
        .started()
        .toFuture()
        .thenApply(started -> result.put("instructions", instructions(connection)));
  }

  private String instructions(Connection connection) {
    StringBuilder text = new StringBuilder(INSTRUCTIONS);
    upstreams
        .catalog()
        .instructions()
        .forEach(
            (server, its) -> {
              if (connection.suspended() == null && connection.reaches(server)) {
                text.append("\n\nFrom the server ").append(server).append(":\n").append(its);
              }
            });
    return text.toString();
  }
}
