package dev.toolgate.gate.screen;

import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;

/**
 * The forms of what servers send, each with its place for a warning. The method decides, never the
 * shape.
 */
enum MessageForm {
  TOOL_RESULT,
  PROMPT_RESULT,
  RESOURCE_RESULT,
  COMPLETION,
  ERROR,
  /** Progress, or a question for the user. */
  MESSAGE,
  LOG,
  SAMPLING,
  /** A listed tool, prompt or resource. */
  DEFINITION,
  /** It has no text that is meant to be read. */
  OTHER;

  /** The form of a method's result or, for a method that servers send, of its parameters. */
  static MessageForm of(String method) {
    return switch (method) {
      case McpSchema.METHOD_TOOLS_CALL -> TOOL_RESULT;
      case McpSchema.METHOD_PROMPT_GET -> PROMPT_RESULT;
      case McpSchema.METHOD_RESOURCES_READ -> RESOURCE_RESULT;
      case McpSchema.METHOD_COMPLETION_COMPLETE -> COMPLETION;
      case McpSchema.METHOD_NOTIFICATION_PROGRESS, McpSchema.METHOD_ELICITATION_CREATE -> MESSAGE;
      case McpSchema.METHOD_NOTIFICATION_MESSAGE -> LOG;
      case McpSchema.METHOD_SAMPLING_CREATE_MESSAGE -> SAMPLING;
      default -> OTHER;
    };
  }

  /** The members that a client hands back or follows, and that would stop working if masked. */
  List<String> identifiers() {
    return switch (this) {
      case MESSAGE, OTHER -> List.of("progressToken", "elicitationId", "url", "uri");
      case DEFINITION -> List.of("name", "uri", "uriTemplate", "inputSchema", "outputSchema");
      default -> List.of();
    };
  }
}
