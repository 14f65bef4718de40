package dev.toolgate.gate;

import dev.toolgate.audit.Audit;
import dev.toolgate.audit.Event;
import dev.toolgate.json.Json;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Makes a denial and its audit record together. */
@Singleton
final class Denials {
  private final Audit audit;

  Denials(Audit audit) {
    this.audit = audit;
  }

  Refusal deny(Attempt attempt, Event.Type type, String stage, String rule, String reason) {
    audit.note(
        attempt.event(
            type, Json.object().put("stage", stage).put("rule", rule).put("reason", reason)));
    return Refusal.denied(stage, rule, reason);
  }

  /**
   * By the firewall or a ceiling. With a hidden path, the agent learns only that it does not exist.
   */
  Refusal block(
      Attempt attempt,
      boolean command,
      String stage,
      String rule,
      String reason,
      @Nullable String hiddenPath) {
    Refusal refusal =
        deny(
            attempt,
            command ? Event.Type.COMMAND_BLOCKED : Event.Type.FIREWALL_BLOCK,
            stage,
            rule,
            reason);
    return hiddenPath == null ? refusal : Refusal.missing(hiddenPath, command);
  }
}
