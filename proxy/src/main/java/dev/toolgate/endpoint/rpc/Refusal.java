package dev.toolgate.endpoint.rpc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.wire.Protocol;
import dev.toolgate.wire.Reply;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that breaks the protocol, with the HTTP status and JSON-RPC error that it gets. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);

  private final int status;
  private final ObjectNode error;

  public Refusal(int status, int code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.error = Reply.failure(code, message).error();
  }

  public static Refusal invalidRequest(String message) {
    return new Refusal(400, Protocol.INVALID_REQUEST, message);
  }

  public static Refusal invalidParams(String message) {
    return new Refusal(400, Protocol.INVALID_PARAMS, message);
  }

  /** The request was not acted on, and may be sent again. */
  public static Refusal unavailable(String why) {
    return new Refusal(503, Protocol.INTERNAL_ERROR, why + ". Nothing was run: try again shortly");
  }

  public static Refusal unsupportedRevision(String requested) {
    Refusal refusal =
        new Refusal(
            400,
            Protocol.UNSUPPORTED_VERSION,
            "Unsupported protocol version. Requests with no session use %s; earlier revisions begin with initialize"
                .formatted(Protocol.STATELESS));
    refusal.error.putObject("data").put("requested", requested).set("supported", Rpc.revisions());
    return refusal;
  }

  /** The refusal that was thrown. Anything else is a fault of ours, which the log explains. */
  public static Refusal of(Throwable thrown) {
    Throwable error = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    if (error instanceof Refusal refusal) {
      return refusal;
    }
    LOG.error("A request to /mcp failed", error);
    return new Refusal(500, Protocol.INTERNAL_ERROR, "Internal error: see Toolgate's log");
  }

  public int status() {
    return status;
  }

  public Reply reply() {
    return new Reply.Failure(error);
  }
}
