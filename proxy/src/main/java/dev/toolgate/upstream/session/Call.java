package dev.toolgate.upstream.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.upstream.link.Outgoing;
import dev.toolgate.wire.Downstream;
import org.jspecify.annotations.Nullable;

/**
 * A request that waits for its answer.
 *
 * @param caller null for the gateway's own requests
 */
record Call(Outgoing message, String method, @Nullable Caller caller) {
  /** Whose request it is, and the progress token that they chose. */
  record Caller(
      String connection,
      @Nullable String session,
      Downstream client,
      @Nullable JsonNode progressToken) {
    boolean sameClient(Caller other) {
      return session != null
          && session.equals(other.session)
          && connection.equals(other.connection);
    }
  }
}
