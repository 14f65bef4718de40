package dev.toolgate.gate.screen;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.gate.call.Call;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Policy;
import dev.toolgate.policy.Target;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.PathUse;
import dev.toolgate.secrets.Projects;
import dev.toolgate.secrets.WorkspaceSecrets;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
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
            call.policy().policy(),
            call.builtIn() ? NOWHERE : call.target(),
            call.request().client().executor())
        : Mono.empty();
  }

  /** The same for a built-in call, with its projects. It looks at the disk. */
  Mono<Void> refresh(Call call, Facts facts) {
    List<Mono<Void>> searches = new ArrayList<>(List.of(refresh(call)));
    for (Path project : projects(call, facts)) {
      searches.add(
          workspaces.refresh(call.policy().policy(), project, call.request().client().executor()));
    }
    return Mono.when(searches);
  }

  boolean knowsSecrets(Call call, Facts facts) {
    return workspaces.any(call.policy().policy(), NOWHERE, projects(call, facts));
  }

  /** Another machine's client gets none, or it could test its guesses against any file here. */
  private static List<Path> projects(Call call, Facts facts) {
    if (!call.target().local() || facts.cwd() == null || !call.policy().results().redactSecrets()) {
      return List.of();
    }
    return Projects.of(
        facts.cwd(),
        facts.paths().stream().map(PathUse::path).toList(),
        call.policy().policy().workspaces(NOWHERE));
  }

  /** Masks the answer to a call, or a file that it would change. */
  ObjectNode mask(Call call, Facts facts, ObjectNode message) {
    if (call.builtIn()) {
      return maskBuiltIn(call, facts, message);
    }
    boolean reachesFiles = facts.kind().runsCommands() || !facts.paths().isEmpty();
    return mask(
        call.policy(),
        call.target(),
        withoutOwn(call, message),
        reachesFiles ? directories(facts) : null);
  }

  /**
   * Any built-in tool may give what a file holds, such as one that reads a background command's
   * output.
   */
  private ObjectNode maskBuiltIn(Call call, Facts facts, ObjectNode message) {
    Policy policy = call.policy().policy();
    Function<String, String> masker = Function.identity();
    for (Path project : projects(call, facts)) {
      masker = masker.andThen(workspaces.masker(policy, project));
    }
    masker = masker.andThen(workspaces.masker(policy, NOWHERE, message, directories(facts)));
    return redactor.redactResult(message, masker::apply);
  }

  private static List<String> directories(Facts facts) {
    return facts.cwd() == null ? List.of() : List.of(facts.cwd());
  }

  /** Masks a message that a server sends because of a call, and that is no answer. */
  ObjectNode mask(Call call, ObjectNode message) {
    return mask(call.policy(), call.target(), withoutOwn(call, message), null);
  }

  /** On a chat bot's connection the instance is the sender's, and so are its secrets. */
  private ObjectNode withoutOwn(Call call, ObjectNode message) {
    return redactor.redactFor(
        requireNonNullElse(call.instance().user(), call.connection().user()), message);
  }

  /** As {@link #mask(Call, ObjectNode)}, and as unsparing as the log is. */
  String maskForLog(Call call, String text) {
    return redactor.mask(mask(call, Json.object().put("message", text)).path("message").asText());
  }

  /** Masks a message that is no answer, for a connection. */
  ObjectNode mask(Connection connection, String server, ObjectNode message) {
    return mask(connection.policy(), server, redactor.redactFor(connection.user(), message));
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
