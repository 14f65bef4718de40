package dev.toolgate.gate.authorize;

import dev.toolgate.approval.Escalations;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.Errors;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.call.Request;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.text.Visible;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.inject.Singleton;
import java.util.Optional;
import reactor.core.publisher.Mono;

/**
 * Takes a call through access, the firewall, the guardian and approval. Each can only stop the call
 * or add to what the later ones ask of it, and if one fails, nothing is allowed.
 */
@Singleton
public final class Authorizer {
  private final AccessControl access;
  private final RateLimits rateLimits;
  private final Escalations escalations;
  private final Continuations continuations;
  private final ApprovalCheck approval;
  private final Denials denials;

  Authorizer(
      AccessControl access,
      RateLimits rateLimits,
      Escalations escalations,
      Continuations continuations,
      ApprovalCheck approval,
      Denials denials) {
    this.access = access;
    this.rateLimits = rateLimits;
    this.escalations = escalations;
    this.continuations = continuations;
    this.approval = approval;
    this.denials = denials;
  }

  /**
   * Authorizes a call without blocking.
   *
   * @param withheld why the tool itself may not be used just now, if it may not
   */
  public Mono<Authorization> authorize(Call call, Optional<Finding> withheld) {
    Evaluation evaluation = evaluate(call);
    if (!access.reaches(call.request(), call.server())) {
      denials.deny(
          call,
          evaluation,
          Finding.deny(
              Kind.ACCESS,
              "servers",
              "The connection cannot reach the server " + call.server().name() + "."));
      return Mono.just(new Authorization.Denied("access", unknown(call.request())));
    }
    Optional<Finding> barred = access.denial(call.request()).or(() -> withheld);
    if (call.policy().escalation() == null || !evaluation.touchesManualPath()) {
      return authorize(call, evaluation, barred);
    }
    // The attempt demotes the connection first, so that this very call already takes a person.
    return escalations
        .note(call.connection(), Escalations.Conduct.TRESPASS)
        .then(Mono.defer(() -> authorize(call, evaluate(call), barred)));
  }

  /** A repeat of the call used its approval first, so this one needs its own. */
  public Mono<Authorization> reauthorize(Clearance lost) {
    rateLimits.giveBack(lost.call().connection());
    return lost.basis() instanceof Clearance.Continued
        ? Mono.just(new Authorization.Denied("approval", Continuations.invalid()))
        : authorize(lost.call(), Optional.empty());
  }

  /** The error for a tool or prompt that does not exist, or must appear not to. */
  public static GateResult unknown(Request request) {
    String what = request.method().equals(McpSchema.METHOD_TOOLS_CALL) ? "tool" : "prompt";
    return GateResult.invalid(
        "Unknown " + what + ": " + Visible.shortened(request.params().path("name").asText(), 200));
  }

  private Evaluation evaluate(Call call) {
    Caller caller = access.caller(call.request());
    return Errors.asExceptions(
        () -> call.policy().policy().evaluate(call.action(), call.target(), caller));
  }

  private Mono<Authorization> authorize(
      Call call, Evaluation evaluation, Optional<Finding> barred) {
    Finding finding = barred.orElse(evaluation.decisive());
    if (finding.verdict() == Verdict.DENY) {
      String stage = Refusal.stage(finding).equals("access") ? "access" : "firewall";
      return Mono.just(new Authorization.Denied(stage, denials.deny(call, evaluation, finding)));
    }
    Optional<Refusal> limited = rateLimits.take(call);
    if (limited.isPresent()) {
      return Mono.just(new Authorization.Denied("access", limited.get()));
    }
    Mono<Authorization> decided = pastTheFirewall(call, evaluation);
    return call.policy().rateLimit() == null
        ? decided
        : decided.doOnNext(
            result -> {
              if (!(result instanceof Authorization.Allowed)) {
                rateLimits.giveBack(call.connection());
              }
            });
  }

  private Mono<Authorization> pastTheFirewall(Call call, Evaluation evaluation) {
    String state = call.request().state();
    if (state != null) {
      return Mono.just(
          continuations
              .open(state, call, evaluation)
              .<Authorization>map(
                  ticket ->
                      new Authorization.Allowed(
                          new Clearance(call, evaluation, new Clearance.Continued(ticket))))
              .orElseGet(() -> new Authorization.Denied("approval", Continuations.invalid())));
    }
    return call.callsTool()
        ? approval.check(call, evaluation)
        : Mono.just(
            new Authorization.Allowed(new Clearance(call, evaluation, new Clearance.Unasked())));
  }
}
