package dev.toolgate.trial;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.ServerTemplate;
import dev.toolgate.config.UserConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ClientProfile;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.upstream.Tool;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Judges calls to the real tools of some servers, as the gate would.
 *
 * @param tools those that the servers are known to offer
 * @param disk whether a stand-in tool's paths are looked up on this machine's disk
 * @param circumstances who calls and when. Their connection is taken to have had nothing forwarded
 */
public record Trials(
    Collection<ServerConfig> servers, List<Tool> tools, boolean disk, Circumstances circumstances) {

  private static final String STAND_IN = "check";

  /** The same trials by someone else, or at another time. */
  public Trials under(Circumstances other) {
    return new Trials(servers, tools, disk, other);
  }

  /** What can be tried without naming a tool. */
  public enum Operation {
    COMMAND(ToolKind.SHELL, Role.COMMAND),
    READ(ToolKind.READ, Role.READ),
    WRITE(ToolKind.EDIT, Role.WRITE);

    private final ToolKind kind;
    private final Role role;

    Operation(ToolKind kind, Role role) {
      this.kind = kind;
      this.role = role;
    }

    @Override
    public String toString() {
      return role.toString();
    }
  }

  /**
   * Tries an operation as each tool that does it, and gives the strictest. If no such tool is
   * known, a stand-in takes its place.
   *
   * @param cwd replaces each server's own directory
   */
  public Trial operation(Policy policy, Operation operation, JsonNode value, @Nullable String cwd) {
    ToolSpec spec = ToolSpec.of(operation.kind, Map.of(operation.toString(), operation.role));
    ObjectNode arguments = Json.object().set(operation.toString(), value);
    List<Trial> each =
        tools.stream()
            .filter(
                tool -> tool.spec().kind() == operation.kind && tool.spec().takes(operation.role))
            .map(
                tool ->
                    judge(
                        policy,
                        Action.tool(tool.names(), spec, arguments),
                        target(policy, tool.server(), tool.confined()),
                        cwd))
            .sorted(Comparator.comparing(Trials::strictness).reversed())
            .toList();
    if (each.isEmpty()) {
      return standIn(
          policy, Action.tool(ToolName.of(STAND_IN, operation.toString()), spec, arguments), cwd);
    }
    Trial strictest = each.get(0);
    List<String> looser =
        each.stream()
            .filter(trial -> strictness(trial) < strictness(strictest))
            .map(trial -> requireNonNull(trial.tool()))
            .toList();
    return new Trial(strictest.evaluation(), strictest.tool(), looser);
  }

  /**
   * Tries a tool by any name that a policy could give it. One that no server is known to offer is
   * described by its server's entry and profile, or else by its arguments' names alone.
   */
  public Trial tool(Policy policy, String name, ObjectNode arguments, @Nullable String cwd) {
    if (name.startsWith(ToolName.BUILT_IN_PREFIX)
        && tools.stream().noneMatch(tool -> tool.listedName().equals(name))) {
      return builtIn(policy, name.substring(ToolName.BUILT_IN_PREFIX.length()), arguments, cwd);
    }
    Optional<Tool> known =
        tools.stream()
            .filter(tool -> tool.fullName().equals(name) || tool.listedName().equals(name))
            .findFirst()
            .or(
                () ->
                    tools.stream()
                        .filter(tool -> !name.contains("*") && tool.names().matches(name))
                        .findFirst());
    if (known.isPresent()) {
      return judge(
          policy,
          known.get().action(arguments),
          target(policy, known.get().server(), known.get().confined()),
          cwd);
    }
    Optional<ServerConfig> server =
        servers.stream()
            .filter(each -> name.startsWith(ToolName.prefix(each.name())))
            .max(Comparator.comparing(each -> each.name().length()))
            .or(
                () ->
                    servers.stream()
                        .filter(
                            each ->
                                each.tools().containsKey(name)
                                    || each.describe(name, null).kind() != ToolKind.OTHER)
                        .findFirst());
    if (server.isEmpty() && ClientProfile.byTool().containsKey(name)) {
      return builtIn(policy, name, arguments, cwd);
    }
    if (server.isEmpty()) {
      Matcher full = Pattern.compile("mcp__(.+?)__(.+)").matcher(name);
      ToolName names =
          full.matches() ? ToolName.of(full.group(1), full.group(2)) : ToolName.of(STAND_IN, name);
      return standIn(
          policy,
          Action.tool(names, ToolSpec.describe(names.own(), null, null, null, false), arguments),
          cwd);
    }
    String prefix = ToolName.prefix(server.get().name());
    String own = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    Action action =
        Action.tool(
            ToolName.of(server.get().name(), own), server.get().describe(own, null), arguments);
    return judge(policy, action, target(policy, server.get(), server.get().mayBeConfined()), cwd);
  }

  private static Target target(Policy policy, ServerConfig server, boolean confined) {
    return target(policy, null, server, confined);
  }

  /**
   * The instance of a server that a call under the policy would go to, as far as its user is known.
   */
  public static Target target(
      Policy policy, @Nullable UserConfig user, ServerConfig server, boolean confined) {
    Map<String, String> values = new HashMap<>();
    values.compute(ServerTemplate.WORKSPACE, (name, none) -> policy.workspace());
    if (user != null) {
      values.put(ServerTemplate.USER_NAME, user.name());
      values.compute(ServerTemplate.USER_EMAIL, (name, none) -> user.email());
    }
    try {
      return server.filled(values).target(confined);
    } catch (IllegalArgumentException unfit) {
      return server.target(confined);
    }
  }

  /** The full names of clients' own tools, without those that only keep a client's books. */
  public static List<String> builtInTools() {
    return ClientProfile.byTool().entrySet().stream()
        .filter(tool -> !tool.getValue().isBookkeeping(tool.getKey()))
        .map(tool -> ToolName.ofBuiltIn(tool.getKey()).full())
        .toList();
  }

  private Trial builtIn(Policy policy, String tool, ObjectNode arguments, @Nullable String cwd) {
    ClientProfile client =
        ClientProfile.byTool().getOrDefault(tool, ClientProfile.of(ClientProfile.names().get(0)));
    return judge(
        policy,
        Action.tool(ToolName.ofBuiltIn(tool), client.describe(tool), arguments),
        Target.plain(null, disk),
        cwd);
  }

  private Trial judge(Policy policy, Action action, Target target, @Nullable String cwd) {
    Evaluation evaluation =
        policy.evaluate(
            action, cwd == null ? target : target.in(cwd), Caller.ORDINARY, circumstances);
    return new Trial(evaluation, action.name().full(), List.of());
  }

  private Trial standIn(Policy policy, Action action, @Nullable String cwd) {
    // It stands for a server on this machine, whether or not its paths are looked up.
    boolean confined =
        policy.sandboxes(action.name(), Target.plain(null, true))
            ? !disk
            : servers.stream().anyMatch(ServerConfig::mayBeConfined);
    Target target = new Target(Target.Directories.UNKNOWN, disk, confined, null);
    return new Trial(judge(policy, action, target, cwd).evaluation(), null, List.of());
  }

  private static int strictness(Trial trial) {
    return 2 * trial.evaluation().verdict().compareTo(Verdict.ALLOW)
        + (trial.evaluation().hard() ? 1 : 0);
  }
}
