package dev.toolgate.endpoint.rpc;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.wire.Json;
import dev.toolgate.wire.Protocol;

/** What Toolgate tells a client of itself, in answer to {@code initialize} or discovery. */
public final class Introduction {
  private static final String INSTRUCTIONS =
      """
      These tools come through Toolgate, which may hold a call until a person approves it. \
      A held call has not run, and returns a pending message with an id. Tell your user, \
      call approval_wait with that id until the request is settled, and if it is approved repeat \
      the call with the same arguments. Do not retry or work around a call that was denied.""";

  private Introduction() {}

  /** Newest first. */
  public static ArrayNode revisions() {
    return Json.array(Protocol.WITH_SESSIONS).insert(0, Protocol.STATELESS);
  }

  /** Declares everything, since a server that offers it can be added at any time. */
  public static ObjectNode result() {
    ObjectNode result = Json.object();
    ObjectNode capabilities = result.putObject("capabilities");
    capabilities.putObject("tools").put("listChanged", true);
    capabilities.putObject("prompts").put("listChanged", true);
    capabilities.putObject("resources").put("subscribe", true).put("listChanged", true);
    capabilities.putObject("completions");
    capabilities.putObject("logging");
    return result.put("instructions", INSTRUCTIONS);
  }
}
