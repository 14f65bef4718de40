package dev.toolgate.endpoint.session;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.limits.Limits;
import dev.toolgate.protocol.Rpc;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one batch's answers may take. Every answer is kept until the last has come.
 * Without a limit, one batch could fill the heap and then wait for memory that it holds itself.
 */
final class BatchBudget {
  private static final int SMALL = 128 << 10;
  private static final long BYTES_OF_A_VALUE = 64;

  private long taken;

  /** Returns the response, or an error in its place. Small ones and the first large one all fit. */
  @Nullable JsonNode admit(@Nullable JsonNode response) {
    if (response == null || take(size(response))) {
      return response;
    }
    String why =
        "The request was carried out, but its answer is withheld: a batch's answers may take "
            + (Limits.RESULT_BYTES >> 20)
            + " MiB together. Send requests with large answers one at a time";
    return Rpc.response(response.get("id"), new Rejection(200, INTERNAL_ERROR, why).reply());
  }

  private synchronized boolean take(long size) {
    if (size <= SMALL) {
      return true;
    }
    if (taken > 0 && taken + size > Limits.RESULT_BYTES) {
      return false;
    }
    taken += size;
    return true;
  }

  private static long size(JsonNode node) {
    long size = BYTES_OF_A_VALUE + (node.isTextual() ? node.textValue().length() : 0);
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      size += member.getKey().length();
    }
    for (JsonNode child : node) {
      size += size(child);
    }
    return size;
  }
}
