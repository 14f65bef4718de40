package dev.toolgate.gate.authorize;

import dev.toolgate.access.Connection;
import dev.toolgate.approval.CallHistory;
import dev.toolgate.approval.Escalations;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.Errors;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.call.Request;
import dev.toolgate.policy.Caller;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Takes a call through the rate limit, access, the firewall, the guardian and approval. Each can
 * only stop the call or add to what the later ones ask of it, and if one fails, nothing is allowed.
 */
@Singleton
public final class Authorizer {
  private final AccessControl access;
  private final RateLimits rateLimits;
  private final Escalations escalations;
  private final Continuations continuations;
  private final ApprovalCheck approval;
  private final Denials denials;
  private final CallHistory history;
  private final Database database;
  private final JudgingMemory memory;

  Authorizer(
      AccessControl access,
      RateLimits rateLimits,
      Escalations escalations,
      Continuations continuations,
      ApprovalCheck approval,
      Denials denials,
      CallHistory history,
      Database database,
      JudgingMemory memory) {
    this.access = access;
    this.rateLimits = rateLimits;
    this.escalations = escalations;
    this.continuations = continuations;
    this.approval = approval;
    this.denials = denials;
    this.history = history;
    this.database = database;
    this.memory = memory;
  }

  /**
   * Counts a new call against the rate limit. If it is over, it is denied and nothing is judged.
   */
  public Mono<Authorization> counted(Call call, Supplier<Mono<Authorization>> authorize) {
    if (call.policy().rateLimit() == null) {
      return authorize.get();
    }
    return rateLimits
        .take(call.connection(), call.label())
        .<Authorization>map(limited -> new Authorization.Denied("access", limited))
        .switchIfEmpty(Mono.defer(authorize));
  }

  /**
   * Authorizes a call that has been counted, without blocking.
   *
   * @param objection gives the reason, if there is one, why the tool may not be used so just now
   */
  public Mono<Authorization> authorize(
      Call call, Function<Evaluation, Optional<Finding>> objection) {
    Evaluation evaluation = evaluate(call);
    if (!access.reaches(call)) {
      String reason = "The connection cannot reach the server " + call.server().name() + ".";
      return denials
          .deny(call, evaluation, Finding.deny(Kind.ACCESS, "servers", reason))
          .thenReturn(new Authorization.Denied("access", noSuch(call.request())));
    }
    Optional<Finding> barred = access.denial(call.request()).or(() -> objection.apply(evaluation));
    if (call.policy().escalation() == null || !evaluation.touchesManualPath()) {
      return authorize(call, evaluation, barred);
    }
    // The attempt demotes the connection first, so that this very call already takes a person.
    return escalations
        .note(call.connection(), Escalations.Conduct.TRESPASS)
        .then(
            Mono.defer(
                () -> authorize(call, evaluation.by(access.caller(call.request())), barred)));
  }

  /**
   * Judges a cleared call again under its connection's new settings. The Mono is empty if they bear
   * on the call, which must then be authorized from the start.
   */
  public Mono<Clearance> renew(Clearance old, Connection now) {
    Call call = old.call().under(now);
    return access.reaches(call) && access.denial(call.request()).isEmpty()
        ? Mono.defer(() -> withHistory(call, evaluate(call)))
            .flatMap(judged -> Mono.justOrEmpty(Renewal.of(old, call, judged)))
        : Mono.empty();
  }

  /**
   * Judges a call anew whose approval or budget another used first. One whose state was used is
   * refused.
   */
  public Mono<Authorization> superseded(Clearance lost) {
    return lost.basis() instanceof Clearance.Continued
        ? invalidState(lost.call(), lost.evaluation())
        : authorize(lost.call(), evaluation -> Optional.empty());
  }

  /**
   * The answer for a tool or prompt that does not exist. It counts against the rate limit, as one
   * that must only appear not to exist does.
   */
  public Mono<GateResult> unknown(Request request) {
    return rateLimits
        .take(request.connection(), request.method())
        .cast(GateResult.class)
        .switchIfEmpty(Mono.defer(() -> denials.unknown(request, noSuch(request))));
  }

  /** Counts and records a hook's payload that could not be read. */
  public Mono<Void> unreadable(
      Connection connection, String client, String reason, Executor caller) {
    return rateLimits
        .take(connection, "client/" + client)
        .switchIfEmpty(
            Mono.defer(
                () -> denials.unreadable(connection, client, reason, caller).then(Mono.empty())))
        .then();
  }

  /** Counts a result that follows no call known here, and refuses it if there are too many. */
  public @Nullable Refusal countResult(Call call) {
    return rateLimits.takeResult(call.connection(), call.label());
  }

  private static GateResult noSuch(Request request) {
    String what = request.method().equals(McpSchema.METHOD_TOOLS_CALL) ? "tool" : "prompt";
    return GateResult.invalid(
        "Unknown " + what + ": " + Visible.shortened(request.params().path("name").asText(), 200));
  }

  /**
   * What the policy says of the call. It clears and records nothing, and may throw {@link NoRoom}.
   */
  public Evaluation evaluate(Call call) {
    Caller caller = access.caller(call.request());
    Circumstances circumstances = access.circumstances(call.request());
    Supplier<Evaluation> judging =
        () -> call.policy().policy().evaluate(call.action(), call.target(), caller, circumstances);
    return memory.charge(call, () -> Errors.asExceptions(judging));
  }

  /**
   * A call that continues another was held against the history when it started, and is now part of
   * it.
   */
  private Mono<Evaluation> withHistory(Call call, Evaluation evaluation) {
    return evaluation.looksBack() && call.request().state() == null
        ? database.async(() -> history.applyTo(evaluation, call.connection()))
        : Mono.just(evaluation);
  }

  private Mono<Authorization> authorize(
      Call call, Evaluation evaluation, Optional<Finding> barred) {
    return evaluation.looksBack()
        ? withHistory(call, evaluation).flatMap(whole -> decide(call, whole, barred))
        : decide(call, evaluation, barred);
  }

  private Mono<Authorization> decide(Call call, Evaluation evaluation, Optional<Finding> barred) {
    Finding finding = barred.orElse(evaluation.decisive());
    if (finding.verdict() == Verdict.DENY) {
      String stage = Refusal.stage(finding).equals("access") ? "access" : "firewall";
      return denials
          .deny(call, evaluation, finding)
          .delayUntil(no -> approval.overrule(call, evaluation, finding))
          .map(no -> new Authorization.Denied(stage, no));
    }
    if (call.unplaced() != null) {
      return Mono.just(
          new Authorization.Denied("access", denials.unplaced(call, evaluation, call.unplaced())));
    }
    String state = call.request().state();
    if (state != null) {
      return continuations
          .open(state, call, evaluation)
          .map(ticket -> new Clearance(call, evaluation, new Clearance.Continued(ticket)))
          .map(clearance -> Mono.<Authorization>just(new Authorization.Allowed(clearance)))
          .orElseGet(() -> invalidState(call, evaluation));
    }
    return call.callsTool()
        ? approval.check(call, evaluation)
        : Mono.just(
            new Authorization.Allowed(new Clearance(call, evaluation, new Clearance.Unasked())));
  }

  private Mono<Authorization> invalidState(Call call, Evaluation evaluation) {
    return denials
        .deny(call, evaluation, Continuations.INVALID)
        .thenReturn(
            new Authorization.Denied(
                "approval", GateResult.invalid(Continuations.INVALID.reason())));
  }
}
