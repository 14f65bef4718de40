package dev.toolgate.policy.tool;

import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an admin says about one tool. A key of {@code arguments} is a name, or a path into arrays
 * and objects such as {@code files[].name}.
 */
public record ToolConfig(@Nullable ToolKind kind, Map<String, Role> arguments) {
  public ToolConfig {
    arguments = Map.copyOf(arguments);
  }
}
