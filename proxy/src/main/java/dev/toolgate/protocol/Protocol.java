package dev.toolgate.protocol;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the MCP revisions call things, for the two edges that translate between them. */
public final class Protocol {
  /** The revision with no handshake, in which every request describes its client. */
  public static final String STATELESS = "2026-07-28";

  /** The revisions that begin with {@code initialize}, newest first. */
  public static final List<String> WITH_SESSIONS =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");

  public static final String VERSION_HEADER = "MCP-Protocol-Version";
  public static final String SESSION_HEADER = "Mcp-Session-Id";

  public static final String META_VERSION = "io.modelcontextprotocol/protocolVersion";
  public static final String META_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
  public static final String META_CLIENT = "io.modelcontextprotocol/clientInfo";
  public static final String META_SERVER = "io.modelcontextprotocol/serverInfo";
  public static final String META_LOG_LEVEL = "io.modelcontextprotocol/logLevel";
  public static final String META_SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";

  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int METHOD_NOT_FOUND = -32601;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL_ERROR = -32603;
  public static final int RESOURCE_NOT_FOUND = -32002;
  public static final int HEADER_MISMATCH = -32020;
  public static final int MISSING_CAPABILITY = -32021;
  public static final int UNSUPPORTED_VERSION = -32022;
  public static final int URL_ELICITATION_REQUIRED = -32042;

  /** The lists whose changes are announced. */
  public static final List<String> LISTS = List.of("tools", "prompts", "resources");

  /** Least severe first. */
  public static final List<String> LOG_LEVELS =
      List.of("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency");

  private static final String VERSION =
      requireNonNullElse(Protocol.class.getPackage().getImplementationVersion(), "unreleased");

  private Protocol() {}

  /** How Toolgate introduces itself, as a client or as a server. */
  public static ObjectNode implementation() {
    return JsonNodeFactory.instance.objectNode().put("name", "toolgate").put("version", VERSION);
  }

  /** Whether a log message is at the level or above it. */
  public static boolean reaches(JsonNode logParams, String level) {
    return LOG_LEVELS.indexOf(logParams.path("level").asText()) >= LOG_LEVELS.indexOf(level);
  }

  /**
   * What a client must declare before it can be sent this request, in the form of its capabilities,
   * or null if it has declared that.
   */
  public static @Nullable ObjectNode lacking(
      JsonNode capabilities, String method, JsonNode params) {
    String name = method.substring(0, Math.max(0, method.indexOf('/')));
    JsonNode declared = capabilities.path(name);
    String part = null;
    if (name.equals("elicitation")) {
      // An empty declaration dates from before there were modes, and means forms.
      String mode = params.path("mode").asText("form");
      part = mode.equals("form") && declared.isEmpty() ? null : mode;
    } else if (name.equals("sampling") && (params.has("tools") || params.has("toolChoice"))) {
      part = "tools";
    }
    if (declared.isObject() && (part == null || declared.has(part))) {
      return null;
    }
    ObjectNode required = JsonNodeFactory.instance.objectNode();
    ObjectNode parts = required.putObject(name);
    if (part != null) {
      parts.putObject(part);
    }
    return required;
  }
}
