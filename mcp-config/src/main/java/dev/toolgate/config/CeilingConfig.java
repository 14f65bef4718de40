package dev.toolgate.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.policy.Call;
import dev.toolgate.policy.Inspection;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.model.Machine;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ShellAccess;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.Profiles;
import dev.toolgate.policy.tool.ToolConfig;
import dev.toolgate.policy.tool.ToolSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  private static final ToolSpec RESOURCE = ToolSpec.of(ToolKind.READ, Map.of("uri", Role.URL));

  /**
   * Why a ceiling stops a call.
   *
   * @param hiddenPath if not null, the answer must be that this path does not exist, and no more
   */
  public record Denial(String rule, String reason, @Nullable String hiddenPath) {}

  /** Reads the ceiling for a device's server, or throws a {@link ConfigException}. */
  public static CeilingConfig load(
      Path file, Map<String, String> environment, List<String> command) {
    Machine machine =
        LocalDisk.machine(
            Locations.of(file, environment).home(), List.of(ownDirectory(file, environment)));
    List<String> args = List.copyOf(command.subList(1, command.size()));
    return CeilingReader.read(file, machine, Profiles.recognise(command.get(0), args, null), args);
  }

  /** Where a device keeps its log: with the account that starts it, not that of {@code runAs}. */
  public static Path ownDirectory(Path file, Map<String, String> environment) {
    return Path.of(Locations.of(file, environment).home(), ".toolgate");
  }

  /** A path as the file wrote it, with the server's home filled in. */
  public Path path(String written) {
    String rest = written.replaceFirst("^(~|\\$HOME)(?=/|$)", "");
    return Path.of(rest.equals(written) ? written : machine.home() + rest);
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

  /** Null if the call may pass. A {@code confirm} is left to the gateway. */
  public @Nullable Denial check(Call call) {
    return readings(call).stream()
        .map(policy::inspect)
        .map(CeilingConfig::objection)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** The call in each directory at which its server might start a relative path. */
  private List<Call> readings(Call call) {
    // A shell starts one at its own directory, and nowhere else.
    if (call.serverCwd() == null || call.spec().kind().runsCommands()) {
      return List.of(call);
    }
    return StartingDirectories.under(this, Path.of(call.serverCwd())).stream()
        .map(start -> call.in(start.toString()))
        .toList();
  }

  private static @Nullable Denial objection(Inspection inspection) {
    return switch (inspection.verdict()) {
      case ALLOW, CONFIRM -> null;
      case DENY -> denial(inspection);
      case APPROVE ->
          new Denial(
              inspection.rule(),
              inspection.reason()
                  + " No approval can lift this machine's ceiling, so it is denied.",
              null);
    };
  }

  /** As {@link #check}, for a resource, whose {@code file:} URI is a read. */
  public @Nullable Denial checkResource(String uri, @Nullable String serverCwd) {
    ObjectNode arguments = JsonNodeFactory.instance.objectNode().put("uri", uri);
    return check(
        new Call("resource", "resource", RESOURCE, arguments, serverCwd, true, confined()));
  }

  /** A call's result without the entries that the ceiling hides. */
  public ObjectNode withoutHidden(Call call, ObjectNode result) {
    if (!policy.hidesAnything() || !call.spec().lists()) {
      return result;
    }
    List<Inspection> readings = readings(call).stream().map(policy::inspect).toList();
    return call.spec()
        .withoutHidden(
            call.arguments(), result, path -> readings.stream().anyMatch(each -> each.hides(path)));
  }

  /**
   * Compiles the command rules that a gateway sent, to be asked after {@link #check} and never in
   * its place.
   *
   * @throws ConfigException if they are not valid
   */
  public Policy withCommands(JsonNode commands) {
    ConfigNode node = ConfigNode.of(commands, "commands");
    var spec = policy.spec().toBuilder().commands(FirewallReader.commands(node)).build();
    return FirewallReader.compile(node, spec, machine);
  }

  /**
   * What a gateway's rules stop.
   *
   * @param approved whether the gateway says that a person agreed to this very call
   */
  public static @Nullable Denial recheck(Policy gatewayRules, Call call, boolean approved) {
    Inspection inspection = gatewayRules.inspect(call);
    if (inspection.verdict() == Verdict.APPROVE && !approved) {
      return new Denial(
          inspection.rule(),
          inspection.reason()
              + " The gateway asked nobody. Ask an admin to describe this tool's arguments there too.",
          null);
    }
    return inspection.verdict() == Verdict.DENY ? denial(inspection) : null;
  }

  private static Denial denial(Inspection inspection) {
    return new Denial(inspection.rule(), inspection.reason(), inspection.hiddenPath());
  }
}
