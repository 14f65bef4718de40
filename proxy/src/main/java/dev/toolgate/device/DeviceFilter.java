package dev.toolgate.device;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_PARAMS;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.METHOD_NOT_FOUND;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.config.CeilingConfig.Denial;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Call;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.text.Visible;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Holds each request against the ceiling, and cuts its parameters down to what was judged. */
final class DeviceFilter {
  private static final String DEVICE = "dev.toolgate/device";
  private static final String COMMANDS = "dev.toolgate/commands";
  private static final String APPROVED = "dev.toolgate/approved";
  private static final int CACHED_RULES = 32;
  private static final Ruling UNFILTERED = new Ruling.Pass(UnaryOperator.identity());
  private static final Map<String, List<String>> PARAMETERS =
      Map.ofEntries(
          Map.entry("initialize", List.of("protocolVersion", "capabilities", "clientInfo")),
          Map.entry("server/discover", List.of()),
          Map.entry("ping", List.of()),
          Map.entry("logging/setLevel", List.of("level")),
          Map.entry("tools/list", List.of("cursor")),
          Map.entry("tools/call", List.of("name", "arguments")),
          Map.entry("prompts/list", List.of("cursor")),
          Map.entry("prompts/get", List.of("name", "arguments")),
          Map.entry("resources/list", List.of("cursor")),
          Map.entry("resources/templates/list", List.of("cursor")),
          Map.entry("resources/read", List.of("uri")),
          Map.entry("resources/subscribe", List.of("uri")),
          Map.entry("resources/unsubscribe", List.of("uri")),
          Map.entry("subscriptions/listen", List.of("notifications")),
          Map.entry("completion/complete", List.of("ref", "argument", "context")));
  private static final List<String> OF_ANY = List.of("_meta", "inputResponses", "requestState");

  private final CeilingConfig ceiling;
  private final String directory;
  private final Map<String, ToolSpec> listed = new ConcurrentHashMap<>();
  private final Map<JsonNode, Policy> gatewayRules = new HashMap<>();

  /** The directory is the one in which the server runs. */
  DeviceFilter(CeilingConfig ceiling, String directory) {
    this.ceiling = ceiling;
    this.directory = directory;
  }

  Ruling rule(String method, ObjectNode params) {
    List<String> known = PARAMETERS.get(method);
    if (known == null) {
      return Ruling.invalid(METHOD_NOT_FOUND, "Method not found: " + Visible.shortened(method, 60));
    }
    // Some servers read "Arguments" as "arguments", so a key that is not judged must not arrive.
    params
        .properties()
        .removeIf(key -> !known.contains(key.getKey()) && !OF_ANY.contains(key.getKey()));
    JsonNode commands = params.path("_meta").get(COMMANDS);
    boolean approved = params.path("_meta").path(APPROVED).booleanValue();
    if (params.get("_meta") instanceof ObjectNode meta) {
      meta.remove(List.of(COMMANDS, APPROVED));
    }
    for (JsonNode declared :
        List.of(
            params.path("capabilities"), params.path("_meta").path(MetaKeys.CLIENT_CAPABILITIES))) {
      if (declared instanceof ObjectNode capabilities) {
        capabilities.remove(List.of("roots", "tasks", "extensions"));
      }
    }
    if (params.path("inputResponses").valueStream().anyMatch(DeviceFilter::namesRoots)) {
      return Ruling.invalid(INVALID_PARAMS, "This device passes on no roots");
    }
    return switch (method) {
      case "initialize", "server/discover" -> new Ruling.Pass(this::announce);
      case "tools/list" -> new Ruling.Pass(this::usableTools);
      case "resources/list" -> new Ruling.Pass(this::visibleResources);
      // A prompt is judged like the tool of its name: some servers run a prompt's command.
      case "tools/call", "prompts/get" -> call(method, params, commands, approved);
      case "resources/read", "resources/subscribe" -> resources(List.of(params.path("uri")));
      case "subscriptions/listen" -> resources(params.at("/notifications/resourceSubscriptions"));
      default -> UNFILTERED;
    };
  }

  /** Whether a resource must appear not to exist. */
  boolean hides(JsonNode uri) {
    Denial denial =
        uri.isTextual() && ceiling.policy().hidesAnything()
            ? ceiling.checkResource(uri.asText(), directory)
            : null;
    return denial != null && denial.hiddenPath() != null;
  }

  private static boolean namesRoots(JsonNode answer) {
    return answer.propertyStream().anyMatch(member -> member.getKey().equalsIgnoreCase("roots"));
  }

  private Ruling call(
      String method, ObjectNode params, @Nullable JsonNode commands, boolean approved) {
    JsonNode arguments = params.hasNonNull("arguments") ? params.get("arguments") : Json.object();
    if (!params.path("name").isTextual() || !arguments.isObject()) {
      return Ruling.invalid(INVALID_PARAMS, "Expected a name, and arguments as an object");
    }
    String name = params.path("name").asText();
    ToolSpec spec = listed.containsKey(name) ? listed.get(name) : describe(name, null);
    Call call =
        new Call(name, name, spec, (ObjectNode) arguments, directory, true, ceiling.confined());
    Denial denial = ceiling.check(call);
    if (denial == null && commands != null) {
      denial = recheck(commands, call, approved);
    }
    if (denial == null) {
      return new Ruling.Pass(result -> ceiling.withoutHidden(call, result));
    }
    return Ruling.denied(denial, spec.kind().runsCommands(), method, params);
  }

  private @Nullable Denial recheck(JsonNode commands, Call call, boolean approved) {
    if (gatewayRules.size() > CACHED_RULES) {
      gatewayRules.clear();
    }
    try {
      return CeilingConfig.recheck(
          gatewayRules.computeIfAbsent(commands, ceiling::withCommands), call, approved);
    } catch (ConfigException e) {
      String why =
          "This device cannot read the gateway's command rules (%s). Ask an admin to update it.";
      return new Denial("commands", why.formatted(e.getMessage()), null);
    }
  }

  private Ruling resources(Iterable<JsonNode> uris) {
    for (JsonNode uri : uris) {
      if (!uri.isTextual()) {
        return Ruling.invalid(INVALID_PARAMS, "Expected a uri as a string");
      }
      Denial denial = ceiling.checkResource(uri.asText(), directory);
      if (denial != null) {
        return Ruling.denied(denial, false, "resources/read", Json.object().set("uri", uri));
      }
    }
    return UNFILTERED;
  }

  private ToolSpec describe(String tool, @Nullable ObjectNode definition) {
    return ToolSpec.describe(tool, definition, ceiling.tools().get(tool), ceiling.profile(), false);
  }

  /** Whatever the server claims under this name is overwritten. */
  private ObjectNode announce(ObjectNode result) {
    ObjectNode capabilities =
        member(result, "capabilities").without(List.of("tasks", "extensions"));
    member(capabilities, "experimental").putObject(DEVICE).put("confined", ceiling.confined());
    return result;
  }

  private static ObjectNode member(ObjectNode object, String key) {
    return object.get(key) instanceof ObjectNode member ? member : object.putObject(key);
  }

  private ObjectNode usableTools(ObjectNode result) {
    if (result.get("tools") instanceof ArrayNode tools) {
      tools.removeIf(tool -> !(tool instanceof ObjectNode definition && usable(definition)));
    }
    return result;
  }

  private boolean usable(ObjectNode definition) {
    String name = definition.path("name").asText();
    ToolSpec spec = describe(name, definition);
    listed.put(name, spec);
    return ceiling.policy().unusable(name, name, spec, ceiling.confined()) == null;
  }

  private ObjectNode visibleResources(ObjectNode result) {
    if (result.get("resources") instanceof ArrayNode resources) {
      resources.removeIf(resource -> hides(resource.path("uri")));
    }
    return result;
  }
}
