package dev.toolgate.gate.screen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallRecords;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.guardian.screen.Injection;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.rule.Exposure;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.Reply;
import dev.toolgate.telemetry.Metrics;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The one screen for all that a server sends. It removes Toolgate's own keys, masks secrets, and
 * does about prompt injection what the caller's policy says.
 */
@Singleton
public final class Screen {
  private static final String RULE = "results.injection";

  private final Audit audit;
  private final ResultMasks masks;
  private final MaskedWrites writes;
  private final Metrics metrics;

  /** What a message is screened under: the caller's policy, and what masks its secrets. */
  private record Terms(PolicyConfig policy, UnaryOperator<ObjectNode> mask) {}

  /** A message as the caller may see it, or why they may not. */
  private sealed interface Screened {}

  private record Shown(ObjectNode message) implements Screened {}

  private record Blocked(String reason) implements Screened {}

  Screen(Audit audit, ResultMasks masks, MaskedWrites writes, Metrics metrics) {
    this.audit = audit;
    this.masks = masks;
    this.writes = writes;
    this.metrics = metrics;
  }

  /** Completes when the secrets of the call's workspace are known as they are now. */
  public Mono<Void> refresh(Call call) {
    return masks.refresh(call);
  }

  /** The same for a built-in call, and the projects in which it works. It looks at the disk. */
  public Mono<Void> refresh(Call call, Evaluation evaluation) {
    return masks.refresh(call, evaluation.facts());
  }

  /**
   * Whether a built-in call's commands could print a secret that would be masked. It follows a
   * refresh, and looks at the disk.
   */
  public boolean mayPrintSecrets(Call call, Evaluation evaluation) {
    if (!call.policy().results().redactSecrets() || !evaluation.kind().runsCommands()) {
      return false;
    }
    Exposure exposure = evaluation.exposure();
    return exposure.searches()
        || (exposure.runsCode() && masks.knowsSecrets(call, evaluation.facts()));
  }

  /**
   * A server's reply to a call. The schema is that of the tool's structured content, or missing.
   */
  public GateResult reply(Call call, Evaluation evaluation, Reply reply, JsonNode outputSchema) {
    Consumer<String> record =
        found ->
            audit.note(
                CallRecords.remark(
                    Event.Type.INJECTION_DETECTED,
                    call,
                    evaluation,
                    detail(call.policy(), call.request().method(), found)));
    Terms terms = new Terms(call.policy(), message -> maskAnswer(call, evaluation, message));
    if (reply instanceof Reply.Result answer) {
      MessageForm form = MessageForm.of(call.request().method());
      return answer(
          screen(terms, form, evaluation.withoutHidden(answer.result()), outputSchema, record),
          Reply.Result::new);
    }
    if (reply instanceof Reply.Failure failure) {
      return answer(screen(terms, MessageForm.ERROR, failure.error(), record), Reply.Failure::new);
    }
    Reply.InputNeeded needed = (Reply.InputNeeded) reply;
    ObjectNode requests = Json.object();
    for (Map.Entry<String, JsonNode> entry : needed.requests().properties()) {
      String method = entry.getValue().path("method").asText();
      ObjectNode params = Json.objectOrEmpty(entry.getValue().get("params"));
      Screened question = screen(terms, MessageForm.of(method), params, record);
      if (!(question instanceof Shown shown)) {
        return answer(question, Reply.Result::new);
      }
      ObjectNode request = requests.putObject(entry.getKey()).put("method", method);
      if (entry.getValue().has("params")) {
        request.set("params", shown.message());
      }
    }
    return answer(
        screen(terms, MessageForm.OTHER, needed.rest(), record),
        rest -> new Reply.InputNeeded(requests, needed.state(), rest));
  }

  /** The call's client, behind the screen, for what the server sends while the call runs. */
  public Downstream client(Call call) {
    return new ScreenedClient(this, call);
  }

  /** The parameters of a server's notification or question; empty if it is blocked. */
  public Optional<ObjectNode> message(
      Connection connection, String server, String method, ObjectNode params) {
    return shown(
        screen(
            terms(connection, server),
            MessageForm.of(method),
            params,
            recorder(connection, server, method)));
  }

  /** The same while a call runs. */
  Optional<ObjectNode> message(Call call, String method, ObjectNode params) {
    return shown(
        screen(
            new Terms(call.policy(), message -> masks.mask(call, message)),
            MessageForm.of(method),
            params,
            recorder(call.connection(), call.server().name(), method)));
  }

  /** A server's words about a call, masked for the log whatever the policy lets the agent see. */
  public String forLog(Call call, Evaluation evaluation, String words) {
    return CallMask.of(evaluation.facts()).reason(masks.maskForLog(call, words));
  }

  /** A listed prompt, resource or template; empty if it is blocked. */
  public Optional<ObjectNode> definition(
      Connection connection, String server, String method, ObjectNode definition) {
    return shown(
        screen(
            terms(connection, server),
            MessageForm.DEFINITION,
            definition,
            recorder(connection, server, method)));
  }

  /** Text on its own, such as a server's instructions; empty if it is blocked. */
  public Optional<String> text(Connection connection, String server, String method, String text) {
    ObjectNode message = Json.object().put("message", text);
    return shown(
            screen(
                terms(connection, server),
                MessageForm.MESSAGE,
                message,
                recorder(connection, server, method)))
        .map(shown -> shown.path("message").asText());
  }

  /**
   * A tool's definition. What is suspect in it was found, and recorded, when the server listed it.
   */
  public Optional<ObjectNode> tool(
      PolicyConfig policy, ObjectNode definition, @Nullable String suspicion) {
    return shown(
        apply(
            terms(policy, null),
            MessageForm.DEFINITION,
            definition,
            MissingNode.getInstance(),
            suspicion));
  }

  private Terms terms(Connection connection, String server) {
    return new Terms(connection.policy(), message -> masks.mask(connection, server, message));
  }

  private Terms terms(PolicyConfig policy, @Nullable String server) {
    return new Terms(policy, message -> masks.mask(policy, server, message));
  }

  @SuppressWarnings("ReferenceEquality") // A clean message comes back as the same instance.
  private ObjectNode maskAnswer(Call call, Evaluation evaluation, ObjectNode message) {
    ObjectNode masked = masks.mask(call, evaluation.facts(), message);
    if (masked != message) {
      writes.note(call, message, masked);
    }
    return masked;
  }

  private Screened screen(
      Terms terms, MessageForm form, ObjectNode message, Consumer<String> record) {
    return screen(terms, form, message, MissingNode.getInstance(), record);
  }

  private Screened screen(
      Terms terms,
      MessageForm form,
      ObjectNode message,
      JsonNode outputSchema,
      Consumer<String> record) {
    String found =
        terms.policy().results().injection() == PolicyConfig.Injection.OFF
            ? null
            : Injection.in(message);
    if (found != null) {
      record.accept(found);
    }
    return apply(terms, form, message, outputSchema, found);
  }

  private Screened apply(
      Terms terms,
      MessageForm form,
      ObjectNode message,
      JsonNode outputSchema,
      @Nullable String found) {
    PolicyConfig.Results rules = terms.policy().results();
    if (found != null && rules.injection() == PolicyConfig.Injection.BLOCK) {
      return new Blocked("It looks like prompt injection: " + found);
    }
    ObjectNode shown =
        form == MessageForm.ERROR
            ? ReservedKeys.removedFromError(message)
            : ReservedKeys.removed(message);
    if (rules.redactSecrets()) {
      shown = masked(terms, form, shown);
    }
    return new Shown(
        found != null && rules.injection() == PolicyConfig.Injection.WARN
            ? Warnings.added(form, shown, found, outputSchema)
            : shown);
  }

  private static ObjectNode masked(Terms terms, MessageForm form, ObjectNode message) {
    if (form.identifiers().isEmpty()) {
      return terms.mask().apply(message);
    }
    ObjectNode text = Json.shallowCopy(message).without(form.identifiers());
    return Json.shallowCopy(message).setAll(terms.mask().apply(text));
  }

  private GateResult answer(Screened screened, Function<ObjectNode, Reply> reply) {
    if (screened instanceof Blocked blocked) {
      metrics.verdict("result", "denied");
      return Refusal.withheld(RULE, blocked.reason());
    }
    return new GateResult.Answer(reply.apply(((Shown) screened).message()));
  }

  private static Optional<ObjectNode> shown(Screened screened) {
    return screened instanceof Shown shown ? Optional.of(shown.message()) : Optional.empty();
  }

  private Consumer<String> recorder(Connection connection, String server, String method) {
    return found -> {
      ObjectNode detail =
          detail(connection.policy(), method, found)
              .put("user", connection.user())
              .put("server", server);
      audit.note(new Event(Event.Type.INJECTION_DETECTED, connection.name(), method, null, detail));
    };
  }

  private static ObjectNode detail(PolicyConfig policy, String method, String found) {
    return Json.object()
        .put("in", method)
        .put("found", found)
        .put("action", policy.results().injection().name().toLowerCase(Locale.ROOT));
  }
}
