package dev.toolgate.tuning;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.access.Rights;
import dev.toolgate.access.WorkspacePolicies;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConnectionConfig;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Risk;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ClientProfile;
import dev.toolgate.policy.tool.Profiles;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.trial.Trials;
import dev.toolgate.upstream.Tool;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Judges recorded calls under a configuration, as the gate would have for that user at that time.
 */
final class RecordJudge {
  private final Config config;
  private final Rights rights;
  private final WorkspacePolicies policies;
  private final Map<String, Described> tools = new ConcurrentHashMap<>();

  /** A tool whose target is null has no entry that says where it works, so its record does. */
  private record Described(ToolName name, ToolSpec spec, @Nullable Target target) {}

  /** A call as a policy judges it, before any history. */
  record Judged(Action action, Evaluation evaluation) {
    /** What the policy does with it, once its own allowances have lifted what they can. */
    Decision decision(PolicyConfig policy) {
      if (evaluation.verdict() == Verdict.APPROVE
          && !evaluation.hard()
          && policy.allowance(action.name(), evaluation).isPresent()) {
        return evaluation.confirmation().isPresent() ? Decision.CONFIRM : Decision.ALLOW;
      }
      return Decision.of(evaluation.verdict(), evaluation.hard());
    }
  }

  RecordJudge(Config config, List<Tool> known) {
    this.config = config;
    rights = new Rights(config);
    policies = new WorkspacePolicies(config, null);
    known.forEach(
        tool ->
            tools.put(tool.fullName(), new Described(tool.names(), tool.spec(), tool.target())));
  }

  /** The policy that its connection has now, or if that is gone, the one that it had. */
  @Nullable PolicyConfig policy(RecordedCall call) {
    ConnectionConfig connection = config.connections().get(call.connection());
    PolicyConfig policy =
        config.policies().get(connection == null ? call.policy() : connection.policy());
    return policy == null || connection == null
        ? policy
        : policies.of(policy, connection.workspace());
  }

  /** Null if its server is gone, and too little is known of the tool without it. */
  @Nullable Judged judge(RecordedCall call, Policy policy) {
    Described tool =
        tools.computeIfAbsent(
            call.client() == null ? call.tool() : call.client() + ' ' + call.tool(),
            key -> describe(call));
    Action action = Action.tool(tool.name(), tool.spec(), Json.readObject(call.arguments()));
    Target target = tool.target() == null ? call.target() : tool.target();
    ServerConfig server = config.servers().get(call.server());
    if (server != null && server.template().onDemand()) {
      target =
          Trials.target(policy, config.users().get(requester(call)), server, target.confined());
    }
    Evaluation evaluation =
        policy.evaluate(
            action,
            target,
            caller(call),
            policy.spec().rules().isEmpty()
                ? Circumstances.UNKNOWN
                : rights.circumstances(requester(call), call.connection(), call.time()));
    if (tool.target() == null && !evaluation.kind().toString().equals(call.kind())) {
      return null;
    }
    return new Judged(
        action,
        call.risk() == Risk.NONE ? evaluation : evaluation.reviewed(call.risk(), List.of()));
  }

  private Described describe(RecordedCall call) {
    String client = call.client();
    if (client != null && ClientProfile.names().contains(client)) {
      String own = call.tool().substring(ToolName.BUILT_IN_PREFIX.length());
      return new Described(ToolName.ofBuiltIn(own), ClientProfile.of(client).describe(own), null);
    }
    String own =
        call.tool()
            .substring(Math.min(call.tool().length(), ToolName.prefix(call.server()).length()));
    ToolName name = ToolName.of(call.server(), own);
    ServerConfig server = config.servers().get(call.server());
    if (server != null) {
      return new Described(name, server.describe(own, null), server.target(server.mayBeConfined()));
    }
    // A server on the command line has no entry, and is named after its profile.
    String profile = Profiles.names().contains(call.server()) ? call.server() : null;
    return new Described(name, ToolSpec.describe(own, null, null, profile, false), null);
  }

  private Caller caller(RecordedCall call) {
    Actor sender =
        call.sender() == null ? null : rights.actor(requireNonNullElse(requester(call), ""));
    return new Caller(
        Caller.ORDINARY.scopes(),
        call.has(Finding.Kind.ESCALATION) ? Caller.Standing.DEMOTED : Caller.Standing.NORMAL,
        sender != null && !sender.isAdmin());
  }

  private @Nullable String requester(RecordedCall call) {
    ConnectionConfig connection = config.connections().get(call.connection());
    return call.sender() != null
            && connection != null
            && connection.channel() != null
            && config.hooks().get(connection.channel()) instanceof HookConfig.Chat chat
        ? chat.people().get(call.sender())
        : call.user();
  }
}
