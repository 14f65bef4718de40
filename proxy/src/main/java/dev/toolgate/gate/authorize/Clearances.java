package dev.toolgate.gate.authorize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.admission.Lane;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.CallHistory;
import dev.toolgate.approval.Requests;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallRecords;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Tally;
import dev.toolgate.protocol.Reply;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import reactor.core.publisher.Mono;

/**
 * Uses clearances up, each in the transaction that records its forwarding, and gives unused ones
 * back.
 */
@Singleton
public final class Clearances {
  private final Requests requests;
  private final Continuations continuations;
  private final CallHistory history;
  private final Audit audit;
  private final Database database;

  Clearances(
      Requests requests,
      Continuations continuations,
      CallHistory history,
      Audit audit,
      Database database) {
    this.requests = requests;
    this.continuations = continuations;
    this.history = history;
    this.audit = audit;
    this.database = database;
  }

  /**
   * Commits the record that the call is forwarded under this id. It gives false, and records
   * nothing, if a repeat of the call has used the same approval or state first, or if other calls
   * have changed what a rule says of it.
   */
  public Mono<Boolean> use(Clearance clearance, String id) {
    Call call = clearance.call();
    ObjectNode detail = Json.object().put("call", id);
    if (call.confirmed()) {
      detail.put("confirmedByAgent", true);
    }
    Event forwarded =
        CallRecords.of(Event.Type.CALL_FORWARDED, call, clearance.evaluation(), detail);
    if (clearance.basis() instanceof Clearance.Approved approved) {
      Approval approval = approved.approval();
      detail.put("approval", approval.id()).set("approvedBy", Json.array(approval.approvedBy()));
      return counted(
          clearance, id, handle -> requests.use(approval, call.request().session(), forwarded));
    }
    if (clearance.basis() instanceof Clearance.Continued continued) {
      detail.put("continues", continued.ticket().id());
      return database.async(() -> continuations.use(continued.ticket(), forwarded));
    }
    if (clearance.basis() instanceof Clearance.Lifted lifted) {
      detail.put("allowedBy", lifted.by());
    }
    if (clearance.evaluation().looksBack() || !clearance.evaluation().tallies().isEmpty()) {
      return counted(
          clearance,
          id,
          handle -> {
            audit.record(handle, forwarded);
            return true;
          });
    }
    return audit
        .record(forwarded, Lane.currentOr(call.request().client().executor()))
        .thenReturn(true);
  }

  /**
   * Writers take turns, so no call comes between the last look at the history and this call's entry
   * in it.
   */
  private Mono<Boolean> counted(Clearance clearance, String id, Predicate<Handle> record) {
    Evaluation judged = clearance.evaluation();
    Connection connection = clearance.call().connection();
    List<Tally> tallies = judged.tallies();
    return database.async(
        () ->
            database.write(
                handle -> {
                  boolean won =
                      history.applyTo(judged, connection).findings().equals(judged.findings())
                          && record.test(handle);
                  if (won && !tallies.isEmpty()) {
                    history.add(handle, connection, tallies, id);
                  }
                  return won;
                }));
  }

  /**
   * Records that the server has not acted on the call, and makes its approval, state or share of a
   * budget usable again. If the database fails, that stays used up, and the record waits for the
   * database's return.
   */
  public Mono<Void> giveBack(Clearance clearance, Event finished) {
    return database
        .async(
            () -> {
              List<Tally> tallies = clearance.evaluation().tallies();
              if (!tallies.isEmpty()) {
                history.remove(
                    clearance.call().connection(),
                    tallies,
                    finished.detail().path("call").asText());
              }
              if (clearance.basis() instanceof Clearance.Approved approved) {
                requests.restore(approved.approval(), finished);
                return true;
              }
              if (clearance.basis() instanceof Clearance.Continued continued) {
                continuations.restore(continued.ticket());
              }
              return false;
            })
        .onErrorReturn(false)
        .filter(recorded -> !recorded)
        .doOnNext(unrecorded -> audit.note(finished))
        .then();
  }

  /** Lets the call go on, once, when its client brings the input that the server has asked for. */
  public Mono<Reply> extend(Clearance clearance, Reply.InputNeeded needed) {
    return database.async(
        () -> continuations.seal(needed, clearance.call(), clearance.evaluation()));
  }
}
