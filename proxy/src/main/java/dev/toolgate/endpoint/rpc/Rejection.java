package dev.toolgate.endpoint.rpc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A request that is turned away before the gate, with the HTTP status and JSON-RPC error that it
 * gets.
 */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Rejection.class);

  private final int status;
  private final ObjectNode error;

  public Rejection(int status, int code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.error = Reply.failure(code, message).error();
  }

  public static Rejection invalidRequest(String message) {
    return new Rejection(400, Protocol.INVALID_REQUEST, message);
  }

  public static Rejection invalidParams(String message) {
    return new Rejection(400, Protocol.INVALID_PARAMS, message);
  }

  /** The request was not acted on, and may be sent again. */
  public static Rejection unavailable(String why) {
    return new Rejection(
        503, Protocol.INTERNAL_ERROR, why + ". Nothing was run: try again shortly");
  }

  public static Rejection unsupportedRevision(String requested) {
    Rejection rejection =
        new Rejection(
            400,
            Protocol.UNSUPPORTED_VERSION,
            "Unsupported protocol version. Requests with no session use %s; earlier revisions begin with initialize"
                .formatted(Protocol.STATELESS));
    rejection.error.putObject("data").put("requested", requested).set("supported", Rpc.revisions());
    return rejection;
  }

  /** The rejection that was thrown. Anything else is a fault of ours, which the log explains. */
  public static Rejection of(Throwable thrown) {
    Throwable error = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    if (error instanceof Rejection rejection) {
      return rejection;
    }
    LOG.error("A request to /mcp failed", error);
    return new Rejection(500, Protocol.INTERNAL_ERROR, "Internal error: see Toolgate's log");
  }

  public int status() {
    return status;
  }

  public Reply reply() {
    return new Reply.Failure(error);
  }
}
