package dev.toolgate.upstream.catalog;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.guardian.screen.Injection;
import dev.toolgate.json.Json;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.ToolParamHeaderAnnotations;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one server's definitions into tools: filtered, described and screened. For use by one
 * thread.
 */
final class Definitions {
  private static final Logger LOG = LoggerFactory.getLogger(Definitions.class);
  private static final int LONGEST_NAME = 512;
  private static final int MOST_WARNINGS = 100;
  private static final List<String> OPTIONAL =
      List.of("title", "description", "outputSchema", "annotations", "icons", "_meta");

  private final ServerConfig server;

  private final Set<String> warnedOf = new HashSet<>();

  Definitions(ServerConfig server) {
    this.server = server;
  }

  /**
   * The usable tools by name. One that is known, by its digest, is not described again, so
   * instances share it.
   *
   * @param mirrored whether the transport copies the arguments marked {@code x-mcp-header}
   */
  Map<String, Tool> tools(List<ObjectNode> definitions, Map<String, Tool> known, boolean mirrored) {
    Map<String, Tool> tools = new LinkedHashMap<>();
    for (ObjectNode definition : definitions) {
      if (offered(definition) && usable(definition, mirrored)) {
        String digest = Json.digest(definition);
        Tool tool = known.containsKey(digest) ? known.get(digest) : described(definition, digest);
        tools.put(tool.name(), tool);
      }
    }
    return tools;
  }

  private boolean offered(ObjectNode definition) {
    return server.offers(definition.path("name").asText());
  }

  // Clients reject a whole list for one bad entry, which would cost the other servers their tools.
  private boolean usable(ObjectNode definition, boolean mirrored) {
    String name = definition.path("name").asText();
    JsonNode schema = definition.path("inputSchema");
    String fault = null;
    if (name.isEmpty()
        || name.length() > LONGEST_NAME
        || name.codePoints()
            .anyMatch(
                c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
      fault = "its name is empty, too long, or holds a control character";
    } else if (definition.hasNonNull("inputSchema")
        && !(schema.isObject()
            && (!schema.has("type") || schema.get("type").asText().equals("object")))) {
      fault = "its inputSchema does not describe an object";
    } else if (definition.hasNonNull("description") && !definition.get("description").isTextual()) {
      fault = "its description is not text";
    } else if (mirrored
        && schema.findValue(ToolParamHeaderAnnotations.KEYWORD) != null
        && !headersValid(name, schema)) {
      fault = "it has an x-mcp-header that the specification forbids";
    }
    if (fault != null
        && warnedOf.size() < MOST_WARNINGS
        && warnedOf.add(Visible.shortened(name, 80))) {
      LOG.warn(
          "Server {}: the tool {} is left out: {}",
          server.name(),
          Visible.shortened(name, 80),
          fault);
    }
    return fault == null;
  }

  private static boolean headersValid(String name, JsonNode schema) {
    try {
      Map<String, Object> plain =
          Plain.MAPPER.readValue(Json.bytes(schema), new TypeReference<>() {});
      return ToolParamHeaderAnnotations.parse(McpSchema.Tool.builder(name, plain).build())
          .isValid();
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }

  /** Loaded only if a server uses {@code x-mcp-header}. */
  private static final class Plain {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }

  private Tool described(ObjectNode definition, String digest) {
    String name = definition.path("name").asText();
    ToolSpec spec = server.describe(name, definition);
    return new Tool(
        server,
        name,
        ToolName.of(server.name(), name).full(),
        definition,
        spec,
        digest,
        false,
        false,
        false,
        Injection.in(definition));
  }

  /** The tool as the catalog has it. */
  static Tool finished(Tool tool, boolean changed, DeviceStatus device) {
    return new Tool(
        tool.server(),
        tool.name(),
        tool.fullName(),
        mended(tool.listed()),
        tool.spec(),
        tool.digest(),
        changed,
        device.confined(),
        device.present(),
        tool.suspicion());
  }

  /**
   * Corrects small faults in a definition, which lenient clients overlook but which make strict
   * ones reject the whole list.
   */
  private static ObjectNode mended(ObjectNode definition) {
    ObjectNode mended = Json.shallowCopy(definition);
    OPTIONAL.stream().filter(key -> definition.path(key).isNull()).forEach(mended::remove);
    if (!definition.path("inputSchema").has("type")) {
      ObjectNode schema =
          definition.get("inputSchema") instanceof ObjectNode given
              ? Json.shallowCopy(given)
              : Json.object();
      mended.set("inputSchema", schema.put("type", "object"));
    }
    return mended;
  }
}
