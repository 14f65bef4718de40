package dev.toolgate.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.config.Config;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.StartingDirectories;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Call;
import dev.toolgate.policy.Decision;
import dev.toolgate.policy.Standing;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.text.Visible;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call to be judged without being made: one of a command, a read, a write, or a tool with its
 * arguments.
 */
record Question(
    PolicyConfig policy, Call call, List<String> starts, @Nullable CeilingConfig ceiling) {
  private static final List<String> FORMS = List.of("command", "read", "write", "tool");

  static PolicyConfig policy(Config config, String name) {

    PolicyConfig policy = config.policies().get(name);
    if (policy == null) {
      throw new Failure(
          2,
          config.file()
              + " has no policy "
              + Visible.shortened(name, 60)
              + "; expected one of "
              + String.join(", ", config.policies().keySet()));
    }
    return policy;
  }

  /** Takes a {@code --batch} line's keys, and ignores others. */
  static Question of(JsonNode json, Config config, String defaultPolicy) {
    PolicyConfig policy = policy(config, text(json, "policy", defaultPolicy));

    List<String> given = FORMS.stream().filter(json::hasNonNull).toList();
    if (given.size() != 1) {
      throw new Failure(2, "expected exactly one of " + String.join(", ", FORMS));
    }
    String form = given.get(0);
    String cwd = json.hasNonNull("cwd") ? text(json, "cwd", "") : null;
    if (form.equals("tool")) {
      return ofTool(text(json, form, ""), json.path("arguments"), cwd, policy, config);
    }
    ToolSpec spec =
        switch (form) {
          case "command" -> ToolSpec.of(ToolKind.SHELL, Map.of(form, Role.COMMAND));
          case "read" -> ToolSpec.of(ToolKind.READ, Map.of(form, Role.READ));
          default -> ToolSpec.of(ToolKind.EDIT, Map.of(form, Role.WRITE));
        };
    return new Question(
        policy,
        new Call(
            "mcp__check__" + form,
            form,
            spec,
            Json.object().set(form, json.get(form)),
            cwd,
            true,
            true),
        List.of(),
        null);
  }

  /**
   * A full name says which server is meant; a tool's own name means the first that describes it.
   */
  private static Question ofTool(
      String name, JsonNode given, @Nullable String cwd, PolicyConfig policy, Config config) {
    if (!given.isObject() && !given.isMissingNode()) {
      throw new Failure(2, "arguments: expected a JSON object");
    }
    ObjectNode arguments = given instanceof ObjectNode object ? object : Json.object();
    ServerConfig server =
        config.servers().values().stream()
            .filter(each -> name.startsWith(prefix(each)))
            .max(Comparator.comparing(each -> each.name().length()))
            .or(
                () ->
                    config.servers().values().stream()
                        .filter(
                            each ->
                                each.tools().containsKey(name)
                                    || spec(each, name).kind() != ToolKind.OTHER)
                        .findFirst())
            .orElse(null);
    if (server == null) {
      String own = name.replaceFirst("^mcp__.+?__", "");
      String fullName = own.equals(name) ? "mcp__check__" + name : name;
      return new Question(
          policy,
          new Call(
              fullName,
              own,
              ToolSpec.describe(own, null, null, null, false),
              arguments,
              cwd,
              true,
              true),
          List.of(),
          null);
    }
    String own = name.startsWith(prefix(server)) ? name.substring(prefix(server).length()) : name;
    CeilingConfig ceiling = server.ceiling();
    List<String> starts = cwd == null ? StartingDirectories.of(server) : List.of(cwd);
    boolean confined = ceiling != null ? ceiling.confined() : server.device();
    return new Question(
        policy,
        new Call(
            prefix(server) + own,
            own,
            spec(server, own),
            arguments,
            starts.isEmpty() ? null : starts.get(0),
            server.local(),
            confined),
        starts,
        ceiling);
  }

  /** The firewall, the server's ceiling and the mode together. */
  Decision decide() {
    Decision decision =
        policy.policy().decide(policy.policy().inspect(call, starts), Standing.NONE);
    CeilingConfig.Denial capped =
        ceiling == null || decision.verdict() == Verdict.DENY ? null : ceiling.check(call);
    return capped == null
        ? decision
        : new Decision(
            Verdict.DENY,
            false,
            "ceiling: " + capped.rule(),
            capped.reason(),
            decision.risk(),
            decision.inspection());
  }

  private static String prefix(ServerConfig server) {
    return "mcp__" + server.name() + "__";
  }

  private static ToolSpec spec(ServerConfig server, String tool) {
    return ToolSpec.describe(tool, null, server.tools().get(tool), server.profile(), false);
  }

  private static String text(JsonNode json, String key, String otherwise) {
    if (json.hasNonNull(key) && !json.path(key).isTextual()) {
      throw new Failure(2, key + ": expected a string");
    }
    return json.path(key).asText(otherwise);
  }
}
