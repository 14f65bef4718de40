package dev.toolgate.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.text.Words;
import dev.toolgate.policy.tool.Profiles;
import dev.toolgate.policy.tool.ToolConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@code ceiling.toml}: the limits of one machine, which no policy or approval can lift.
 *
 * @param runAs the operating-system account for the server
 * @param serverArgs the arguments of the server's command
 */
public record CeilingConfig(
    Path file,
    Policy policy,
    Machine machine,
    @Nullable String profile,
    Map<String, ToolConfig> tools,
    @Nullable String runAs,
    List<String> serverArgs,
    String digest) {

  /** Reads the ceiling for a device's server, or throws a {@link ConfigException}. */
  public static CeilingConfig load(
      Path file, Map<String, String> environment, List<String> command) {
    Machine machine =
        LocalDisk.machine(
            Locations.of(file, environment).home(),
            List.of(ownDirectory(file, environment)),
            LocalDisk.programDirectories(environment));
    List<String> args = List.copyOf(command.subList(1, command.size()));
    return CeilingReader.read(file, machine, Profiles.recognise(command.get(0), args, null), args);
  }

  /** Where a device keeps its log: with the account that starts it, not that of {@code runAs}. */
  public static Path ownDirectory(Path file, Map<String, String> environment) {
    return Path.of(Locations.of(file, environment).home(), ".toolgate");
  }

  /** A path as the file wrote it, with the server's home filled in. */
  public Path path(String written) {
    return Path.of(Words.withHome(written, machine.home()));
  }

  CeilingConfig withServerArgs(List<String> args) {
    return new CeilingConfig(file, policy, machine, profile, tools, runAs, args, digest);
  }

  @Nullable Path workspace() {
    String written = policy.spec().workspace();
    return written == null ? null : path(written);
  }

  /** Where a server with no {@code cwd} runs, so that a relative path is judged where it leads. */
  public Path directory() {
    Path workspace = workspace();
    return workspace != null && Files.isDirectory(workspace)
        ? workspace
        : Path.of("").toAbsolutePath();
  }

  /** Whether the kernel confines the server. */
  public boolean confined() {
    return policy.spec().shell() == ShellAccess.SANDBOXED;
  }

  /** The limits for a server that runs in this directory. */
  public Target.Ceiling around(Path cwd) {
    return new Target.Ceiling(policy, cwd.toString(), StartingDirectories.under(this, cwd));
  }

  /**
   * Compiles the command rules that a gateway sent, to hold beside the ceiling and never in its
   * place.
   *
   * @throws ConfigException if they are not valid
   */
  public Policy withCommands(JsonNode commands) {
    ConfigNode node = ConfigNode.of(commands, "commands");
    var spec = policy.spec().toBuilder().commands(FirewallReader.commands(node)).build();
    return FirewallReader.compile(node, spec, machine);
  }
}
