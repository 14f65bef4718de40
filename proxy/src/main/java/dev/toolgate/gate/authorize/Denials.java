package dev.toolgate.gate.authorize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallRecords;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Evaluation;
import dev.toolgate.policy.model.Finding;
import jakarta.inject.Singleton;

/** Makes a denial and its audit record together. */
@Singleton
public final class Denials {
  private final Audit audit;

  Denials(Audit audit) {
    this.audit = audit;
  }

  /** Records a denial by the firewall, a ceiling, the guardian or the rules of access. */
  public Refusal deny(Call call, Evaluation evaluation, Finding finding) {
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

  Refusal deny(Event.Type type, Call call, Evaluation evaluation, Finding finding) {
    ObjectNode detail =
        Json.object()
            .put("stage", Refusal.stage(finding))
            .put("rule", finding.rule())
            .put("reason", finding.reason());
    audit.note(CallRecords.of(type, call, evaluation, detail));
    return Refusal.of(CallRecords.masked(finding, evaluation), evaluation.kind());
  }
}
