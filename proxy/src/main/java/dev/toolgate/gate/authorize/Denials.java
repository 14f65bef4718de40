package dev.toolgate.gate.authorize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallRecords;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.call.Request;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Finding;
import jakarta.inject.Singleton;
import java.util.concurrent.Executor;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Gives a denial once its audit record is committed. Its Mono fails if that cannot be done. */
@Singleton
public final class Denials {
  private final Audit audit;

  Denials(Audit audit) {
    this.audit = audit;
  }

  /** Records a denial by the firewall, a ceiling, the guardian or the rules of access. */
  public Mono<Refusal> deny(Call call, Evaluation evaluation, Finding finding) {
    Event.Type type =
        switch (finding.kind()) {
          case ACCESS, UNUSABLE_TOOL, GUARDIAN, REFUSED -> Event.Type.ACCESS_DENIED;
          default ->
              evaluation.kind().runsCommands()
                  ? Event.Type.COMMAND_BLOCKED
                  : Event.Type.FIREWALL_BLOCK;
        };
    return deny(type, call, evaluation, finding);
  }

  Mono<Refusal> deny(Event.Type type, Call call, Evaluation evaluation, Finding finding) {
    ObjectNode detail =
        Json.object()
            .put("stage", Refusal.stage(finding))
            .put("rule", finding.rule())
            .put("reason", finding.reason());
    return after(
        CallRecords.of(type, call, evaluation, detail),
        call.request(),
        Refusal.of(CallRecords.masked(finding, evaluation), evaluation.kind()));
  }

  /**
   * Records that the agent is told to ask its user, and to repeat the call with {@code confirm}.
   */
  Mono<Refusal> unconfirmed(Call call, Evaluation evaluation, Finding finding) {
    ObjectNode detail = Json.object().put("rule", finding.rule()).put("reason", finding.reason());
    return after(
        CallRecords.of(Event.Type.CONFIRMATION_REQUESTED, call, evaluation, detail),
        call.request(),
        Refusal.unconfirmed(CallRecords.masked(finding, evaluation)));
  }

  /** The record has no arguments, since nothing says which of them hold passwords. */
  Mono<GateResult> unknown(Request request, GateResult answer) {
    ObjectNode detail =
        Json.object()
            .put("stage", "access")
            .put("rule", "unknown")
            .put("user", request.connection().user());
    String name = request.params().path("name").asText();
    return after(
        new Event(Event.Type.ACCESS_DENIED, request.connection().name(), name, null, detail),
        request,
        answer);
  }

  /** The record names no tool, since the payload could not be read. */
  Mono<Void> unreadable(Connection connection, String client, String reason, Executor caller) {
    ObjectNode detail =
        Json.object()
            .put("stage", "access")
            .put("rule", "unreadable")
            .put("reason", reason)
            .put("user", connection.user())
            .put("client", client);
    return audit
        .record(new Event(Event.Type.ACCESS_DENIED, connection.name(), null, null, detail), caller)
        .publishOn(Schedulers.fromExecutor(caller));
  }

  private <T> Mono<T> after(Event record, Request request, T answer) {
    Executor client = request.client().executor();
    return audit
        .record(record, client)
        .thenReturn(answer)
        .publishOn(Schedulers.fromExecutor(client));
  }

  /**
   * Gives the refusal of a result once what was noted of its call is committed. The call has run,
   * so its client is told even if the records must wait for the database to return.
   */
  public Mono<Refusal> withheld(Call call, Refusal refusal) {
    Executor client = call.request().client().executor();
    return audit
        .committed(call.connection().name(), client)
        .onErrorComplete()
        .thenReturn(refusal)
        .publishOn(Schedulers.fromExecutor(client));
  }

  /** Records a call for which there is no instance of its server. */
  Refusal unplaced(Call call, Evaluation evaluation, Refusal refusal) {
    ObjectNode detail =
        Json.object()
            .put("outcome", "not_sent")
            .put("reason", String.valueOf(refusal.details().get("reason")));
    audit.note(CallRecords.of(Event.Type.CALL_FINISHED, call, evaluation, detail));
    return refusal;
  }
}
