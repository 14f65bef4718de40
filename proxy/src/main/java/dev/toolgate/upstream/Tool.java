package dev.toolgate.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.tool.ToolSpec;
import org.jspecify.annotations.Nullable;

/**
 * A server's tool.
 *
 * @param name the server's own name for it
 * @param fullName its identity in rules and the audit log
 * @param listed its definition, under the name that clients see
 * @param digest of the definition as the server gave it
 * @param withheld whether it differs from its pin, so that it may be neither listed nor called
 * @param confined whether the kernel confines its server
 * @param device whether its server is {@code toolgate device}
 * @param suspicion what in its definition looks like prompt injection
 */
public record Tool(
    ServerConfig server,
    String name,
    String fullName,
    ObjectNode listed,
    ToolSpec spec,
    String digest,
    boolean withheld,
    boolean confined,
    boolean device,
    @Nullable String suspicion) {

  public ToolName names() {
    return new ToolName(server.name(), name, listedName());
  }

  /** A call of this tool, as the decision takes it. */
  public Action action(ObjectNode arguments) {
    return Action.tool(names(), spec, arguments);
  }

  /** The same tool, under the name that clients see. */
  public Tool listedAs(String listedName) {
    ObjectNode renamed = Json.shallowCopy(listed).put("name", listedName);
    return new Tool(
        server, name, fullName, renamed, spec, digest, withheld, confined, device, suspicion);
  }

  public Target target() {
    return server.target(confined);
  }

  /** Whether it has an argument of that name itself. */
  public boolean declares(String argument) {
    return listed.path("inputSchema").path("properties").has(argument);
  }

  public String listedName() {
    return listed.path("name").asText();
  }

  /** Whether its server, if of 2025-11-25, runs it only when the call asks for a task. */
  public boolean requiresTask() {
    return listed.path("execution").path("taskSupport").asText().equals("required");
  }
}
