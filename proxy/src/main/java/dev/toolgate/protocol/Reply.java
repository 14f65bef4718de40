package dev.toolgate.protocol;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import org.jspecify.annotations.Nullable;

/** The answer to an MCP request, in no particular protocol revision. */
public sealed interface Reply {
  record Result(ObjectNode result) implements Reply {}

  /** Holds a JSON-RPC error object: {@code code}, {@code message} and perhaps {@code data}. */
  record Failure(ObjectNode error) implements Reply {}

  /**
   * The request cannot finish until it is repeated with a {@link Resume}.
   *
   * @param requests what the client must answer, by key; may be empty
   * @param state to be sent back as it is
   * @param rest the result's other members
   */
  record InputNeeded(ObjectNode requests, @Nullable String state, ObjectNode rest)
      implements Reply {}

  static Failure failure(int code, String message) {
    return failure(code, message, null);
  }

  /** The data is a tree or one of the SDK's records. */
  static Failure failure(int code, String message, @Nullable Object data) {
    return new Failure(SdkMessages.tree(new JSONRPCError(code, message, data)));
  }
}
