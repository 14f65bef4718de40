package dev.toolgate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.access.Proof;
import dev.toolgate.access.SecondFactor;
import dev.toolgate.actor.Actor;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.audit.Event;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import dev.toolgate.text.Visible;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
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
  private final Redactor redactor;
  private final Clock clock;

  /** A yes to the requests that the person was shown. */
  public record Yes(List<String> ids, Remember remember, @Nullable String pathPrefix) {}

  Answers(
      Database database,
      Lifecycle lifecycle,
      Allowances allowances,
      Escalations escalations,
      Connections connections,
      SecondFactor secondFactor,
      Redactor redactor,
      Clock clock) {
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

  /** Approves all of the requests or none, on one proof, and returns them as they then stand. */
  public List<Approval> approve(Actor actor, Yes yes, Proof proof) {
    // Checked before the proof too, so that a refusal does not cost the person their code.
    List<Approval> shown = database.read(handle -> approvable(handle, actor, yes));
    boolean proven = shown.stream().anyMatch(Approval::secondFactor);
    if (proven) {
      secondFactor.verify(actor, proof, digest(shown, yes));
    }
    String factor = !proven ? "none" : proof.passkey() == null ? "code" : "passkey";
    return database.write(
        handle ->
            approvable(handle, actor, yes).stream()
                .map(approval -> vote(handle, actor, approval, yes, factor))
                .toList());
  }

  /** Anyone who can see a request may deny it. */
  public Approval deny(Actor actor, String id, @Nullable String reason) {
    if (reason != null && reason.length() > LONGEST_REASON) {
      throw Problem.invalid("A reason has at most " + LONGEST_REASON + " characters.");
    }
    String note =
        reason == null || reason.isBlank()
            ? null
            : Visible.of(redactor.mask(reason.strip().replace("\r\n", "\n")));
    return database.write(
        handle -> {
          Approval pending = pending(visible(handle, actor, id));
          Approval denied =
              pending.with(
                  Status.DENIED, pending.expiresAt(), pending.approvedBy(), actor.name(), note);
          lifecycle.move(
              handle,
              Status.PENDING,
              denied,
              denied.event(
                  Event.Type.PERMISSION_DENIED,
                  Json.object().put("by", actor.name()).put("reason", note)));
          Connection connection = connections.byIdentity(denied.subject().identity());
          if (connection != null) {
            escalations.apply(connection, Escalations.Conduct.FAILURE);
          }
          return denied;
        });
  }

  Approval visible(Handle handle, Actor actor, String id) {
    Approval approval = lifecycle.find(handle, id);
    if (approval == null || !Eligibility.maySee(actor, approval)) {
      throw Problem.notFound(
          "There is no request " + Visible.shortened(id, 40) + " that you can see.");
    }
    return approval;
  }

  private List<Approval> approvable(Handle handle, Actor actor, Yes yes) {
    if (yes.ids().isEmpty() || yes.ids().size() > LARGEST_BATCH) {
      throw Problem.invalid("Name from 1 to " + LARGEST_BATCH + " requests.");
    }
    return yes.ids().stream()
        .distinct()
        .map(
            id -> {
              Approval approval = visible(handle, actor, id);
              if (!Eligibility.mayApprove(actor, approval)) {
                throw Problem.forbidden(
                    "Request "
                        + id
                        + " must be approved by an admin"
                        + (approval.terms().approval().approvers() == PolicyConfig.Approvers.OTHER
                            ? " who is not its requester."
                            : "."));
              }
              Allowance.check(pending(approval), yes.remember(), yes.pathPrefix());
              return approval;
            })
        .toList();
  }

  private static Approval pending(Approval approval) {
    if (approval.status() != Status.PENDING) {
      throw Problem.conflict("Request " + approval.id() + " is already " + approval.status() + ".");
    }
    return approval;
  }

  private Approval vote(Handle handle, Actor actor, Approval pending, Yes yes, String factor) {
    List<String> votes = new ArrayList<>(lifecycle.validVotes(pending));
    if (votes.contains(actor.name())) {
      return pending;
    }
    votes.add(actor.name());
    PolicyConfig.Approval how = pending.terms().approval();
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Approval next =
        votes.size() < how.quorum()
            ? pending.with(Status.PENDING, pending.expiresAt(), votes, null, null)
            : pending.with(Status.APPROVED, now.plus(how.timeout()), votes, actor.name(), null);
    ObjectNode detail =
        Json.object()
            .put("by", actor.name())
            .put("secondFactor", factor)
            .put("votes", votes.size())
            .put("quorum", how.quorum())
            .put("remember", yes.remember().toString())
            .put("pathPrefix", yes.pathPrefix());
    lifecycle.move(handle, Status.PENDING, next, next.event(Event.Type.PERMISSION_GRANTED, detail));
    if (yes.remember() != Remember.ONCE) {
      allowances.grant(handle, next, actor, yes.remember(), yes.pathPrefix());
    }
    return next;
  }

  private static String digest(List<Approval> approvals, Yes yes) {
    ObjectNode agreed =
        Json.object()
            .put("remember", yes.remember().toString())
            .put("pathPrefix", yes.pathPrefix());
    approvals.forEach(
        approval ->
            agreed.withObjectProperty("calls").put(approval.id(), approval.subject().digest()));
    return Json.digest(agreed);
  }
}
