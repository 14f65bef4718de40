package dev.toolgate.config;

import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.tool.ToolConfig;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@code ceiling.toml}: the limits of one machine, which no policy or approval can lift.
 *
 * @param runAs the operating-system account for the server
 */
public record CeilingConfig(
    Path file,
    Policy policy,
    Machine machine,
    @Nullable String profile,
    Map<String, ToolConfig> tools,
    @Nullable String runAs,
    String digest) {

  /** Whether the kernel confines the server. */
  public boolean confined() {
    return policy.spec().shell() == ShellAccess.SANDBOXED;
  }
}
