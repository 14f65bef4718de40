package dev.toolgate.endpoint.rpc;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_PARAMS;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import io.modelcontextprotocol.modern.McpSchema.UnsupportedProtocolVersionData;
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
    this(status, Reply.failure(code, message));
  }

  private Rejection(int status, Reply.Failure failure) {
    super(failure.error().path("message").asText(), null, false, false);
    this.status = status;
    this.error = failure.error();
  }

  public static Rejection invalidRequest(String message) {
    return new Rejection(400, INVALID_REQUEST, message);
  }

  public static Rejection invalidParams(String message) {
    return new Rejection(400, INVALID_PARAMS, message);
  }

  /** The request was not acted on, and may be sent again. */
  public static Rejection unavailable(String why) {
    return new Rejection(503, INTERNAL_ERROR, why + ". Nothing was run: try again shortly");
  }

  public static Rejection unsupportedRevision(String requested) {
    return new Rejection(
        400,
        Reply.failure(
            UNSUPPORTED_PROTOCOL_VERSION,
            "Unsupported protocol version. Requests with no session use %s; earlier revisions begin with initialize"
                .formatted(Protocol.STATELESS),
            new UnsupportedProtocolVersionData(Protocol.REVISIONS, requested)));
  }

  /**
   * The rejection that was thrown. Any other exception is logged, and becomes an internal error.
   */
  public static Rejection of(Throwable thrown) {
    Throwable error = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    if (error instanceof Rejection rejection) {
      return rejection;
    }
    LOG.error("A request to /mcp failed", error);
    return new Rejection(500, INTERNAL_ERROR, "Internal error: see Toolgate's log");
  }

  public int status() {
    return status;
  }

  public Reply reply() {
    return new Reply.Failure(error);
  }
}
