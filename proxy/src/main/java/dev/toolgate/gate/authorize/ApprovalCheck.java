package dev.toolgate.gate.authorize;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.access.Connection;
import dev.toolgate.approval.Allowances;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approvals;
import dev.toolgate.approval.DecidingHooks;
import dev.toolgate.approval.Grounds;
import dev.toolgate.approval.Requests;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.gate.authorize.Authorization.Allowed;
import dev.toolgate.gate.authorize.Authorization.Denied;
import dev.toolgate.gate.authorize.Authorization.Held;
import dev.toolgate.gate.authorize.GuardianCheck.Reviewed;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallRecords;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.call.Request;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Finding.Kind;
import dev.toolgate.policy.model.GuardianMode;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Holds a tool call until those who must agree have: the guardian, a person, or for {@code confirm}
 * the agent.
 */
@Singleton
final class ApprovalCheck {
  private static final Logger LOG = LoggerFactory.getLogger(ApprovalCheck.class);

  private final AccessControl access;
  private final GuardianCheck guardian;
  private final Requests requests;
  private final Approvals approvals;
  private final Allowances allowances;
  private final DecidingHooks hooks;
  private final RateLimits rateLimits;
  private final Denials denials;
  private final Audit audit;
  private final Database database;
  private final JudgingMemory memory;
  private final Clock clock;

  ApprovalCheck(
      AccessControl access,
      GuardianCheck guardian,
      Requests requests,
      Approvals approvals,
      Allowances allowances,
      DecidingHooks hooks,
      RateLimits rateLimits,
      Denials denials,
      Audit audit,
      Database database,
      JudgingMemory memory,
      Clock clock) {
    this.access = access;
    this.guardian = guardian;
    this.requests = requests;
    this.approvals = approvals;
    this.allowances = allowances;
    this.hooks = hooks;
    this.rateLimits = rateLimits;
    this.denials = denials;
    this.audit = audit;
    this.database = database;
    this.memory = memory;
    this.clock = clock;
  }

  /** Takes a call that the firewall has not denied. */
  Mono<Authorization> check(Call call, Evaluation evaluation) {
    if (call.request().approval() != null) {
      // Neither an allowance nor a new request may stand in, or a second wait would run it again.
      return earlier(call, evaluation)
          .filter(request -> request.id().equals(call.request().approval()))
          .flatMap(request -> follow(call, evaluation, request))
          .defaultIfEmpty(new Held(Refusal.SPENT));
    }
    GuardianMode mode = GuardianCheck.mode(call, evaluation);
    if (mode == GuardianMode.MONITOR) {
      monitor(call, evaluation);
    }
    boolean guarded = mode == GuardianMode.GUARD || mode == GuardianMode.STRICT;
    boolean mayAsk = guarded || evaluation.verdict() == Verdict.APPROVE;
    if (!mayAsk && call.policy().escalation() == null) {
      return unlessUnconfirmed(call, evaluation, new Clearance.Unasked());
    }
    // A call that has a request was reviewed before that was opened. A person's no stands even if
    // a promotion has since ended the need to ask.
    return earlier(call, evaluation)
        .filter(request -> mayAsk || request.status() == Approval.Status.DENIED)
        .flatMap(request -> follow(call, evaluation, request))
        .switchIfEmpty(
            Mono.defer(
                    () ->
                        guarded
                            ? guardian.review(call, evaluation)
                            : Mono.just(new Reviewed(evaluation, null)))
                .flatMap(reviewed -> decide(call, reviewed)));
  }

  /** Says on a denied call's request, if it has one, why the call will not run. */
  Mono<Void> overrule(Call call, Evaluation evaluation, Finding denial) {
    if (!evaluation.looksBack()
        && !Lists.any(evaluation.findings(), each -> each.verdict() == Verdict.APPROVE)) {
      return Mono.empty();
    }
    String reason = CallRecords.masked(denial, evaluation).reason();
    return database
        .async(
            () -> {
              requests.overrule(call.digest(), reason);
              return true;
            })
        .then();
  }

  /** Reviews the call for the record alone, while it goes on. */
  private void monitor(Call call, Evaluation evaluation) {
    Runnable letGo = call.request().client().hold();
    earlier(call, evaluation)
        .hasElement()
        .flatMap(repeated -> repeated ? Mono.empty() : guardian.review(call, evaluation))
        .doFinally(signal -> letGo.run())
        .subscribe(null, error -> LOG.debug("A call could not be monitored", error));
  }

  private Mono<Approval> earlier(Call call, Evaluation evaluation) {
    return database.async(
        () -> requests.live(subject(call), Grounds.of(evaluation, call.connection())));
  }

  private Mono<Authorization> decide(Call call, Reviewed reviewed) {
    Evaluation evaluation = reviewed.evaluation();
    return switch (evaluation.verdict()) {
      case ALLOW, CONFIRM -> unlessUnconfirmed(call, evaluation, new Clearance.Unasked());
      case DENY ->
          denials
              .deny(call, evaluation, evaluation.decisive())
              .map(no -> new Denied("guardian", no));
      case APPROVE ->
          database
              .<String>async(() -> allowance(call, evaluation).orElse(null))
              .flatMap(name -> unlessUnconfirmed(call, evaluation, new Clearance.Lifted(name)))
              .switchIfEmpty(Mono.defer(() -> ask(call, evaluation, draft(call, reviewed))));
    };
  }

  private Optional<String> allowance(Call call, Evaluation evaluation) {
    return evaluation.hard()
        ? Optional.empty()
        : allowances.covering(subject(call), call.policy(), call.action(), evaluation);
  }

  private Mono<Authorization> ask(Call call, Evaluation evaluation, Approval draft) {
    if (!hooks.active()) {
      return hold(call, evaluation, draft);
    }
    memory.keep(call, evaluation.facts().cost());
    return hooks
        .decide(approvals.item(draft))
        .onErrorReturn(new DecidingHooks.Ruling(DecidingHooks.Choice.ASK, "", null))
        .flatMap(ruling -> ruled(call, evaluation, draft, ruling));
  }

  private Mono<Authorization> ruled(
      Call call, Evaluation evaluation, Approval draft, DecidingHooks.Ruling ruling) {
    String hook = "hooks." + ruling.hook();
    if (ruling.choice() == DecidingHooks.Choice.DENY) {
      Finding no =
          Finding.deny(
              Kind.REFUSED, hook, requireNonNullElse(ruling.reason(), "A hook denied it."));
      return denials
          .deny(Event.Type.PERMISSION_DENIED, call, evaluation, no)
          .map(refusal -> new Denied("approval", refusal));
    }
    if (ruling.choice() == DecidingHooks.Choice.ASK || draft.hard()) {
      return hold(call, evaluation, draft);
    }
    audit.note(
        CallRecords.remark(
            Event.Type.PERMISSION_GRANTED,
            call,
            evaluation,
            Json.object().put("by", hook).put("reason", ruling.reason())));
    return unlessUnconfirmed(call, evaluation, new Clearance.Lifted(hook));
  }

  private Mono<Authorization> hold(Call call, Evaluation evaluation, Approval draft) {
    return database
        .<Requests.Opened>async(() -> requests.open(draft, CallRecords.context(call, evaluation)))
        .flatMap(opened -> held(call, evaluation, draft, opened));
  }

  private Mono<Authorization> held(
      Call call, Evaluation evaluation, Approval draft, Requests.Opened opened) {
    if (opened instanceof Requests.Opened.Full full) {
      String reason =
          "The limit of "
              + full.limit()
              + " pending requests is reached; wait for some with "
              + Refusal.WAIT_TOOL
              + ".";
      Refusal limited =
          rateLimits.refuse(call.connection(), call.label(), "pending", reason, full.soonest());
      return Mono.just(new Denied("approval", limited));
    }
    Approval request = ((Requests.Opened.Held) opened).approval();
    if (request.id().equals(draft.id())) {
      return rateLimits
          .giveBack(call.connection())
          .then(Mono.defer(() -> follow(call, evaluation, request)));
    }
    return follow(call, evaluation, request);
  }

  /** Does as this very call's request says. A person's yes stands in for {@code confirm}. */
  private Mono<Authorization> follow(Call call, Evaluation evaluation, Approval request) {
    return switch (request.status()) {
      case APPROVED ->
          Mono.just(new Allowed(new Clearance(call, evaluation, new Clearance.Approved(request))));
      case PENDING ->
          Mono.just(
              new Held(
                  Refusal.pending(request, approvals.quorum(request), approvals.url(request))));
      case DENIED, EXPIRED, USED ->
          denials
              .deny(call, evaluation, Finding.deny(Kind.REFUSED, "denied", request.refusal()))
              .map(refusal -> new Denied("approval", refusal));
    };
  }

  private Mono<Authorization> unlessUnconfirmed(
      Call call, Evaluation evaluation, Clearance.Basis basis) {
    return evaluation
        .confirmation()
        .filter(finding -> !call.confirmed())
        .map(
            finding -> denials.unconfirmed(call, evaluation, finding).<Authorization>map(Held::new))
        .orElseGet(() -> Mono.just(new Allowed(new Clearance(call, evaluation, basis))));
  }

  private Approval draft(Call call, Reviewed reviewed) {
    return Approval.draft(
        subject(call),
        call.connection(),
        call.action(),
        reviewed.evaluation(),
        reviewed.reason(),
        clock.instant());
  }

  private Approval.Subject subject(Call call) {
    Request request = call.request();
    Connection connection = call.connection();
    return new Approval.Subject(
        connection.name(),
        connection.identity(),
        access.requester(request),
        request.chatSender(),
        connection.channel(),
        request.session(),
        call.server().name(),
        call.label(),
        call.digest(),
        Approval.Basis.of(call.policy(), call.server()),
        call.definition());
  }
}
