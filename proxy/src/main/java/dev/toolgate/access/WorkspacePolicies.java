package dev.toolgate.access;

import dev.toolgate.config.Config;
import dev.toolgate.config.ConnectionConfig;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.policy.model.Machine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Policies compiled for connections' own workspaces. Each change to the configuration makes a new
 * set, which takes over from the last one whatever is still in use.
 */
public final class WorkspacePolicies {
  private record Key(PolicyConfig policy, String workspace) {}

  private final Machine machine;
  private final Map<Key, PolicyConfig> earlier;
  private final Map<Key, PolicyConfig> compiled = new ConcurrentHashMap<>();

  public WorkspacePolicies(Config config, @Nullable WorkspacePolicies last) {
    Stream<@Nullable String> workspaces =
        Stream.concat(
            config.connections().values().stream()
                .<@Nullable String>map(ConnectionConfig::workspace),
            config.policies().values().stream()
                .<@Nullable String>map(policy -> policy.policy().spec().workspace()));
    machine =
        config
            .machine()
            .withWorkspaces(workspaces.flatMap(Stream::ofNullable).collect(Collectors.toSet()));
    earlier = last == null || !last.machine.equals(machine) ? Map.of() : last.compiled;
  }

  public PolicyConfig of(PolicyConfig policy, @Nullable String workspace) {
    if (workspace == null) {
      return policy;
    }
    return compiled.computeIfAbsent(
        new Key(policy, workspace),
        key ->
            earlier.containsKey(key) ? earlier.get(key) : policy.inWorkspace(workspace, machine));
  }
}
