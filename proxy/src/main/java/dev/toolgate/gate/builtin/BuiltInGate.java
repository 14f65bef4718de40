package dev.toolgate.gate.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.approval.Allowances;
import dev.toolgate.approval.Escalations;
import dev.toolgate.approval.Escalations.Conduct;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.concurrent.Threads;
import dev.toolgate.gate.authorize.Authorization;
import dev.toolgate.gate.authorize.Authorizer;
import dev.toolgate.gate.authorize.Clearance;
import dev.toolgate.gate.authorize.Denials;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallRecords;
import dev.toolgate.gate.call.CallScheduler;
import dev.toolgate.gate.call.Errors;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.forward.ForwardResult;
import dev.toolgate.gate.forward.Forwarder;
import dev.toolgate.gate.screen.MaskedWrites;
import dev.toolgate.gate.screen.Screen;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ClientProfile;
import dev.toolgate.protocol.Reply;
import dev.toolgate.telemetry.Metrics;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Authorizes a client's own tool before it runs, and records and screens it afterwards. Nothing
 * blocks, and no Mono gives an error: whatever fails ends in a refusal.
 */
@Singleton
public final class BuiltInGate {
  private static final Logger LOG = LoggerFactory.getLogger(BuiltInGate.class);
  private static final String OUTPUT = "output";

  private static final Finding UNSCREENED =
      Finding.deny(
          Finding.Kind.FORBIDDEN_USE,
          "results.secrets",
          "This command could print a protected file, and this tool's output cannot be screened. Run it with your shell tool, in the background if need be.");

  private final RunningCalls running = new RunningCalls();
  private final Authorizer authorizer;
  private final Forwarder forwarder;
  private final Screen screen;
  private final MaskedWrites maskedWrites;
  private final Denials denials;
  private final Escalations escalations;
  private final Allowances allowances;
  private final CallScheduler scheduler;
  private final Audit audit;
  private final Metrics metrics;

  BuiltInGate(
      Authorizer authorizer,
      Forwarder forwarder,
      Screen screen,
      MaskedWrites maskedWrites,
      Denials denials,
      Escalations escalations,
      Allowances allowances,
      CallScheduler scheduler,
      Audit audit,
      Metrics metrics) {
    this.authorizer = authorizer;
    this.forwarder = forwarder;
    this.screen = screen;
    this.maskedWrites = maskedWrites;
    this.denials = denials;
    this.escalations = escalations;
    this.allowances = allowances;
    this.scheduler = scheduler;
    this.audit = audit;
    this.metrics = metrics;
  }

  /** Judges a call that has not run. A cleared one is on record, and has used its approval up. */
  public Mono<HookResult> before(BuiltInCall given) {
    return Mono.defer(
            () -> {
              Call call = given.toCall();
              allowances.active(call.connection());
              return given.parent() == null
                  ? start(given, call)
                  : judge(call, () -> step(given, call));
            })
        .onErrorResume(error -> refused(unchecked(error)));
  }

  /** Records a payload that names no call. It is refused even if the record cannot be written. */
  public Mono<Void> unreadable(
      Connection connection, ClientProfile client, String reason, Executor caller) {
    metrics.verdict("access", "denied");
    return authorizer.unreadable(connection, client.name(), reason, caller).onErrorComplete();
  }

  /** Whether the client, which is about to ask its user, need not. */
  public boolean skipsPrompt(BuiltInCall given) {
    return running.takeApproval(given);
  }

  /** Records how a call ended, and screens its result. */
  public Mono<HookResult> after(BuiltInCall given, JsonNode result, boolean failed) {
    return Mono.defer(
            () -> {
              RunningCalls.Running started = running.finish(given);
              Call call = (started == null ? given : given.in(started.cwd())).toCall();
              Refusal limited = started == null ? authorizer.countResult(call) : null;
              return limited != null
                  ? refused(limited)
                  : judge(
                      call,
                      () -> {
                        Evaluation evaluation = authorizer.evaluate(call);
                        record(call, evaluation, started, failed);
                        return screen
                            .refresh(call, evaluation)
                            .then(judge(call, () -> screened(call, evaluation, result)))
                            .delayUntil(shown -> conclude(given, evaluation, shown, failed));
                      });
            })
        .onErrorResume(
            error -> {
              LOG.warn(
                  "The result of a built-in tool could not be screened: {}", Threads.reason(error));
              return refused(Refusal.withheld("results", "It could not be screened."));
            });
  }

  private Mono<HookResult> start(BuiltInCall given, Call call) {
    return authorizer
        .counted(call, () -> authorize(given, call))
        .flatMap(authorization -> proceed(given, authorization));
  }

  /**
   * A step of a call that has just been approved and recorded is no new call, unless a rule's
   * history counts it.
   */
  private Mono<HookResult> step(BuiltInCall given, Call call) {
    Evaluation evaluation = authorizer.evaluate(call);
    return !evaluation.looksBack()
            && evaluation.tallies().isEmpty()
            && running.takeOver(given, evaluation)
        ? Mono.just(new HookResult.Cleared(true, null))
        : start(given, call);
  }

  private Mono<Authorization> authorize(BuiltInCall given, Call call) {
    Mono<Function<Evaluation, Optional<Finding>>> objection =
        judge(
                call,
                () -> given.client().isUnscreened(given.tool()) ? unscreened(call) : Mono.empty())
            .<Function<Evaluation, Optional<Finding>>>map(no -> evaluation -> Optional.of(no))
            .switchIfEmpty(judge(call, () -> maskedWrites.check(call)));
    return objection.flatMap(ready -> judge(call, () -> authorizer.authorize(call, ready)));
  }

  /** The objection to a call whose output no hook will see, unless the firewall has its own. */
  private Mono<Finding> unscreened(Call call) {
    Evaluation evaluation = authorizer.evaluate(call);
    return evaluation.verdict() == Verdict.DENY
        ? Mono.empty()
        : screen
            .refresh(call, evaluation)
            .then(
                judge(
                    call,
                    () ->
                        screen.mayPrintSecrets(call, evaluation)
                            ? Mono.just(UNSCREENED)
                            : Mono.empty()));
  }

  private Mono<HookResult> proceed(BuiltInCall given, Authorization authorization) {
    if (authorization instanceof Authorization.Held held) {
      metrics.verdict("approval", held.refusal().status().toString());
      return refused(held.refusal());
    }
    if (authorization instanceof Authorization.Denied denied) {
      Refusal refusal =
          denied.answer() instanceof Refusal own
              ? own
              : Refusal.denied("access", "servers", "The connection's user may use no tool.");
      metrics.verdict(denied.stage(), refusal.status().toString());
      return (refusal.isDenial() ? note(given, Conduct.FAILURE) : Mono.<Void>empty())
          .then(refused(refusal));
    }
    Clearance clearance = ((Authorization.Allowed) authorization).clearance();
    Call call = clearance.call();
    // This refresh is for a secret file that the call prints and then removes.
    return judge(call, () -> screen.refresh(call, clearance.evaluation()))
        .then(Mono.defer(() -> forwarder.release(clearance)))
        .flatMap(result -> released(given, clearance, result));
  }

  private Mono<HookResult> released(BuiltInCall given, Clearance clearance, ForwardResult result) {
    if (result instanceof ForwardResult.Failed failed) {
      return refused(failed.refusal());
    }
    Call call = clearance.call();
    if (result instanceof ForwardResult.Released released) {
      return judge(
          call,
          () -> {
            running.start(given, released.id(), clearance);
            Evaluation evaluation = released.clearance().evaluation();
            // An ordinary file may hold a secret too, and `diff` prints it and fails.
            boolean exposed =
                screen.mayPrintSecrets(released.clearance().call(), evaluation)
                    || (call.policy().results().redactSecrets()
                        && evaluation.exposure().readsFiles());
            return Mono.just(
                new HookResult.Cleared(
                    clearance.approved(), exposed ? evaluation.exposure() : null));
          });
    }
    Mono<Authorization> again =
        result instanceof ForwardResult.Outdated outdated
            ? authorize(given, call.under(outdated.now()))
            : judge(call, () -> authorizer.superseded(clearance));
    return again.flatMap(authorization -> proceed(given, authorization));
  }

  /** An outcome whose start is not known here has the arguments itself. */
  private void record(
      Call call, Evaluation evaluation, RunningCalls.@Nullable Running started, boolean failed) {
    String outcome = failed ? "error" : "ok";
    metrics.verdict("forward", outcome);
    ObjectNode detail = Json.object().put("outcome", outcome);
    if (started == null) {
      audit.note(CallRecords.of(Event.Type.CALL_FINISHED, call, evaluation, detail));
    } else {
      detail
          .put("call", started.id())
          .put("ms", (System.nanoTime() - started.startNanos()) / 1_000_000);
      audit.note(
          new Event(
              Event.Type.CALL_FINISHED, call.connection().name(), started.tool(), null, detail));
    }
  }

  /**
   * The result goes through as a member of a tool's result, to which a warning is added as content.
   */
  private Mono<HookResult> screened(Call call, Evaluation evaluation, JsonNode result) {
    Reply reply = new Reply.Result(Json.object().set(OUTPUT, result));
    GateResult shown = screen.reply(call, evaluation, reply, MissingNode.getInstance());
    if (shown instanceof Refusal refusal) {
      return denials.withheld(call, refusal).flatMap(BuiltInGate::refused);
    }
    ObjectNode message = ((Reply.Result) ((GateResult.Answer) shown).reply()).result();
    return Mono.just(
        new HookResult.ScreenedResult(
            message.required(OUTPUT), message.at("/content/0/text").textValue()));
  }

  /** A command's non-zero exit says nothing of the agent. */
  private Mono<Void> conclude(
      BuiltInCall given, Evaluation evaluation, HookResult shown, boolean failed) {
    if (shown instanceof HookResult.Refused) {
      return note(given, Conduct.FAILURE);
    }
    return failed && evaluation.kind().runsCommands()
        ? Mono.empty()
        : note(given, failed ? Conduct.FAILURE : Conduct.SUCCESS);
  }

  private Mono<Void> note(BuiltInCall given, Conduct conduct) {
    return given.connection().policy().escalation() == null
        ? Mono.empty()
        : escalations.note(given.connection(), conduct).onErrorComplete().then();
  }

  private <T> Mono<T> judge(Call call, Supplier<Mono<T>> work) {
    return scheduler.judge(call, work);
  }

  private static Mono<HookResult> refused(Refusal refusal) {
    return Mono.just(new HookResult.Refused(refusal.text()));
  }

  private static Refusal unchecked(Throwable error) {
    return Errors.refusal(error)
        .orElseGet(() -> Refusal.unavailable("Toolgate could not check it"));
  }
}
