package dev.toolgate.gate.screen;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.gate.call.Call;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.secrets.WorkspaceSecrets;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Masks the secrets in a server's message: Toolgate's own, its workspace's, and known formats. */
@Singleton
final class ResultMasks {
  private static final Target NOWHERE = Target.plain(null, false);

  private final Redactor redactor;
  private final WorkspaceSecrets workspaces;
  private final Settings settings;

  /** By a server's digest, since working a target out may look at the disk. */
  private final Map<String, Target> targets = new ConcurrentHashMap<>();

  ResultMasks(Redactor redactor, WorkspaceSecrets workspaces, Settings settings) {
    this.redactor = redactor;
    this.workspaces = workspaces;
    this.settings = settings;
    settings.listen(config -> targets.clear());
  }

  Mono<Void> refresh(Call call) {
    return call.policy().results().redactSecrets()
        ? workspaces.refresh(
            call.policy().policy(), call.target(), call.request().client().executor())
        : Mono.empty();
  }

  /** Masks the answer to a call, or a file that it would change. */
  ObjectNode mask(Call call, Facts facts, ObjectNode message) {
    boolean reachesFiles = facts.kind().runsCommands() || !facts.paths().isEmpty();
    return mask(
        call.policy(),
        call.target(),
        message,
        reachesFiles ? Stream.ofNullable(facts.cwd()).toList() : null);
  }

  /** Masks any other message of a server, by what was known when it was last called. */
  ObjectNode mask(PolicyConfig policy, @Nullable String server, ObjectNode message) {
    ServerConfig entry = server == null ? null : settings.current().servers().get(server);
    Target target =
        entry == null
            ? NOWHERE
            : targets.computeIfAbsent(entry.digest(), digest -> entry.target(false));
    return mask(policy, target, message, null);
  }

  private ObjectNode mask(
      PolicyConfig policy, Target target, ObjectNode message, @Nullable List<String> directories) {
    return redactor.redactResult(
        message, workspaces.masker(policy.policy(), target, message, directories));
  }
}
