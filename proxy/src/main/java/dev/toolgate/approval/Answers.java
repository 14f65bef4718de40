package dev.toolgate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.Proof;
import dev.toolgate.access.SecondFactor;
import dev.toolgate.actor.Actor;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.audit.Event;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Panel;
import dev.toolgate.policy.rule.CommandPrefix;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** People's answers to requests. Each method blocks, and refuses with a {@link Problem}. */
@Singleton
public final class Answers {
  private static final int LONGEST_REASON = 2000;
  private static final int LARGEST_BATCH = 100;

  private final Database database;
  private final Lifecycle lifecycle;
  private final Allowances allowances;
  private final Escalations escalations;
  private final Connections connections;
  private final SecondFactor secondFactor;
  private final ConsoleSessions sessions;
  private final Redactor redactor;
  private final Clock clock;

  /** A yes to the requests that the person was shown. */
  public record Yes(
      List<String> ids,
      Remember remember,
      @Nullable String pathPrefix,
      @Nullable CommandPrefix commandPrefix) {
    public Yes(List<String> ids, Remember remember, @Nullable String pathPrefix) {
      this(ids, remember, pathPrefix, null);
    }

    /** How it is to be remembered, as a passkey signs it and the log records it. */
    ObjectNode terms() {
      return Json.object()
          .put("remember", remember.toString())
          .put("pathPrefix", pathPrefix)
          .put("commandPrefix", Objects.toString(commandPrefix, null));
    }
  }

  /**
   * What came of answering several requests.
   *
   * @param requests all that were named, as they then stand; past a page's worth, without details
   * @param skipped the ids of those that had been settled already
   */
  public record Batch(List<Approval> requests, List<String> skipped) {}

  Answers(
      Database database,
      Lifecycle lifecycle,
      Allowances allowances,
      Escalations escalations,
      Connections connections,
      SecondFactor secondFactor,
      ConsoleSessions sessions,
      Redactor redactor,
      Clock clock) {
    this.sessions = sessions;
    this.database = database;
    this.lifecycle = lifecycle;
    this.allowances = allowances;
    this.escalations = escalations;
    this.connections = connections;
    this.secondFactor = secondFactor;
    this.redactor = redactor;
    this.clock = clock;
  }

  /** What a passkey must sign for this very yes: these calls, remembered in this way. */
  public ObjectNode passkeyOptions(Actor actor, Yes yes) {
    return secondFactor.passkeyOptions(
        actor, digest(database.read(handle -> approvable(handle, actor, yes)), yes));
  }

  /** Approves, on one proof, all of the requests that are still pending, or none. */
  public Batch approve(Actor actor, Yes yes, Proof proof) {
    return approve(actor, yes, proof, null);
  }

  /** The same, where an earlier proof in this console session may stand in for a new one. */
  Batch approve(Actor actor, Yes yes, Proof proof, @Nullable String session) {
    // Checked before the proof too, so that a refusal does not cost the person their code.
    List<Approval> shown = database.read(handle -> approvable(handle, actor, yes));
    boolean guarded = shown.stream().filter(Answers::isPending).anyMatch(Approval::secondFactor);
    boolean proven = guarded && (proof.given() || needsProof(shown, session));
    if (proven) {
      secondFactor.verify(actor, proof, digest(shown, yes));
      sessions.proved(session);
    }
    // A request that only seemed void a moment ago was not counted above, so it stays skipped.
    List<String> skipped = settled(shown);
    String factor = !guarded ? "none" : !proven ? "recent" : proof.factor();
    return database.write(
        handle -> {
          List<Approval> heads = approvable(handle, actor, yes);
          List<String> left =
              Stream.concat(settled(heads).stream(), skipped.stream()).distinct().toList();
          UnaryOperator<Approval> vote =
              head -> {
                Approval whole = lifecycle.whole(handle, head);
                return left.contains(head.id()) ? whole : vote(handle, actor, whole, yes, factor);
              };
          return new Batch(answerEach(heads, vote), left);
        });
  }

  /**
   * Whether allowing these requests takes a passkey or a code now, in this console session if there
   * is one.
   */
  public boolean needsProof(List<Approval> requests, @Nullable String session) {
    Optional<Duration> age = sessions.sinceProof(session);
    return requests.stream()
        .filter(each -> isPending(each) && each.secondFactor())
        .anyMatch(
            each ->
                each.hard()
                    || age.filter(since -> since.compareTo(recheckAfter(each)) < 0).isEmpty());
  }

  private Duration recheckAfter(Approval request) {
    Connection connection = connections.byIdentity(request.subject().identity());
    return connection == null ? Duration.ZERO : connection.policy().recheckAfter();
  }

  /** Denies all of the requests that are still pending. Anyone who can see one may deny it. */
  public Batch deny(Actor actor, List<String> ids, @Nullable String reason) {
    if (reason != null && reason.length() > LONGEST_REASON) {
      throw Problem.invalid("A reason has at most " + LONGEST_REASON + " characters.");
    }
    String note =
        reason == null || reason.isBlank()
            ? null
            : Visible.of(redactor.mask(reason.strip().replace("\r\n", "\n")));
    List<String> skipped = new ArrayList<>();
    // Each has its own transaction, since every other call waits while a large one is recorded.
    UnaryOperator<Approval> refuse =
        head ->
            database.write(
                handle -> {
                  Approval whole = lifecycle.whole(handle, visible(handle, actor, head.id()));
                  if (isPending(whole)) {
                    return refuse(handle, actor, whole, note);
                  }
                  skipped.add(head.id());
                  return whole;
                });
    List<Approval> requests =
        answerEach(database.read(handle -> named(handle, actor, ids)), refuse);
    if (skipped.size() == requests.size()) {
      throw alreadySettled(requests);
    }
    return new Batch(requests, skipped);
  }

  public Approval deny(Actor actor, String id, @Nullable String reason) {
    return deny(actor, List.of(id), reason).requests().get(0);
  }

  private static List<Approval> answerEach(List<Approval> heads, UnaryOperator<Approval> answer) {
    List<Approval> requests = new ArrayList<>();
    long cost = 0;
    for (Approval head : heads) {
      Approval now = answer.apply(head);
      requests.add(cost > Approval.PAGE_COST ? now.withoutDetails() : now);
      cost += now.details().cost();
    }
    return requests;
  }

  private Approval refuse(Handle handle, Actor actor, Approval pending, @Nullable String note) {
    Approval denied =
        pending
            .with(Status.DENIED, pending.expiresAt(), pending.approvedBy(), actor.name(), note)
            .answered(new Approval.Answer(now(), Remember.ONCE, null));
    ObjectNode detail = Json.object().put("by", actor.name()).put("reason", note);
    lifecycle.move(
        handle, Status.PENDING, denied, denied.event(Event.Type.PERMISSION_DENIED, detail));
    Connection connection = connections.byIdentity(denied.subject().identity());
    if (connection != null) {
      escalations.apply(connection, Escalations.Conduct.FAILURE);
    }
    return denied;
  }

  /** The request without its details. */
  Approval visible(Handle handle, Actor actor, String id) {
    Approval approval = lifecycle.head(handle, id);
    if (approval == null || !lifecycle.eligibility().maySee(actor, approval)) {
      throw Problem.notFound(
          "There is no request " + Visible.shortened(id, 40) + " that you can see.");
    }
    return approval;
  }

  /** The heads of the requests that an answer names, of which at least one is pending. */
  private List<Approval> named(Handle handle, Actor actor, List<String> ids) {
    if (ids.isEmpty() || ids.size() > LARGEST_BATCH) {
      throw Problem.invalid("Name from 1 to " + LARGEST_BATCH + " requests.");
    }
    List<Approval> requests =
        ids.stream().distinct().map(id -> visible(handle, actor, id)).toList();
    if (requests.stream().noneMatch(Answers::isPending)) {
      throw alreadySettled(requests);
    }
    return requests;
  }

  private static Problem alreadySettled(List<Approval> requests) {
    return Problem.conflict(
        requests.stream()
            .map(each -> "Request " + each.id() + " is already " + each.status() + ".")
            .collect(Collectors.joining(" ")));
  }

  private List<Approval> approvable(Handle handle, Actor actor, Yes yes) {
    List<Approval> requests = named(handle, actor, yes.ids());
    for (Approval pending : requests.stream().filter(Answers::isPending).toList()) {
      if (!lifecycle.eligibility().mayApprove(actor, pending)) {
        throw Problem.forbidden(
            "Request "
                + pending.id()
                + " must be approved by "
                + pending.terms().approval().panels().stream()
                    .map(Answers::who)
                    .distinct()
                    .collect(Collectors.joining(", and by "))
                + ".");
      }
      Allowance.check(
          yes.remember() == Remember.ONCE ? pending : lifecycle.whole(handle, pending),
          yes,
          redactor);
    }
    return requests;
  }

  private static String who(Panel panel) {
    return switch (panel.who()) {
      case REQUESTER, ADMINS -> "an admin";
      case OTHER -> "an admin who is not its requester";
      case NAMED -> "someone from " + panel.people() + " who is not its requester";
    };
  }

  private static boolean isPending(Approval approval) {
    return approval.status() == Status.PENDING;
  }

  private static List<String> settled(List<Approval> requests) {
    return requests.stream().filter(each -> !isPending(each)).map(Approval::id).toList();
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  private Approval vote(Handle handle, Actor actor, Approval pending, Yes yes, String factor) {
    List<String> votes = new ArrayList<>(lifecycle.validVotes(pending));
    if (votes.contains(actor.name())) {
      return pending;
    }
    votes.add(actor.name());
    PolicyConfig.Approval how = pending.terms().approval();
    Instant now = now();
    String covers =
        yes.remember() == Remember.ONCE ? null : allowances.grant(handle, pending, actor, yes);
    Approval next =
        !lifecycle.eligibility().carries(votes, pending)
            ? pending.with(Status.PENDING, pending.expiresAt(), votes, null, null)
            : pending
                .with(Status.APPROVED, now.plus(how.timeout()), votes, actor.name(), null)
                .answered(new Approval.Answer(now, yes.remember(), covers));
    ObjectNode detail =
        Json.object()
            .put("by", actor.name())
            .put("secondFactor", factor)
            .put("votes", votes.size())
            .put(
                "quorum",
                next.status() == Status.PENDING
                    ? Math.max(how.quorum(), votes.size() + 1)
                    : how.quorum())
            .setAll(yes.terms());
    lifecycle.move(handle, Status.PENDING, next, next.event(Event.Type.PERMISSION_GRANTED, detail));
    return next;
  }

  private static String digest(List<Approval> approvals, Yes yes) {
    ObjectNode agreed = yes.terms();
    approvals.forEach(
        approval ->
            agreed.withObjectProperty("calls").put(approval.id(), approval.subject().digest()));
    return Json.digest(agreed);
  }
}
