package dev.toolgate.upstream.session;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.upstream.Outcome;
import dev.toolgate.upstream.link.OutgoingMessage;
import java.io.IOException;

/** Why a server cannot be used for now, in words for its admin. */
public final class ServerUnavailable extends IOException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final int status;

  public ServerUnavailable(String reason) {
    this(reason, 0, 0);
  }

  private ServerUnavailable(String reason, int code, int status) {
    super(reason);
    this.code = code;
    this.status = status;
  }

  /** The JSON-RPC error code that the server answered with, or 0. */
  public int code() {
    return code;
  }

  /** The HTTP status that the server turned the request away with, or 0. */
  public int status() {
    return status;
  }

  /** Waits for the result of one of the gateway's own requests. */
  public static ObjectNode unlessResult(String method, OutgoingMessage request)
      throws ServerUnavailable {
    Outcome outcome = request.outcome().blockOptional().orElseThrow();
    if (!(outcome instanceof Outcome.Answered answered)) {
      throw new ServerUnavailable(
          outcome instanceof Outcome.NotSent notSent
              ? notSent.reason()
              : outcome instanceof Outcome.Unknown unknown
                  ? unknown.reason()
                  : ((Outcome.TooLarge) outcome).reason(),
          0,
          request.refusedWith());
    }
    if (answered.reply() instanceof Reply.Result result) {
      return result.result();
    }
    JsonNode error =
        answered.reply() instanceof Reply.Failure failure ? failure.error() : Json.object();
    throw new ServerUnavailable(
        method + " failed: " + error.path("message").asText("the server wants input"),
        error.path("code").asInt(INTERNAL_ERROR),
        0);
  }
}
