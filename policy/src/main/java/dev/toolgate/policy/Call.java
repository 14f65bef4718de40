package dev.toolgate.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.tool.ToolSpec;
import org.jspecify.annotations.Nullable;

/**
 * A tool call, as the engine sees it.
 *
 * @param name the tool's full name, {@code mcp__server__tool}
 * @param tool the upstream's own name for it
 * @param serverCwd where the server resolves relative paths, if it is known
 * @param local whether the server's paths are on this machine's disk
 * @param confined whether a ceiling has the kernel confine the server
 */
public record Call(
    String name,
    String tool,
    ToolSpec spec,
    ObjectNode arguments,
    @Nullable String serverCwd,
    boolean local,
    boolean confined) {

  public Call in(String directory) {
    return new Call(name, tool, spec, arguments, directory, local, confined);
  }
}
