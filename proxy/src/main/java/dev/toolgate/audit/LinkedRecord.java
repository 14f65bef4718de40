package dev.toolgate.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A record with its detail read, which holds the ids that tie it to the others of its call. */
public record LinkedRecord(AuditRecord stored, Event.Type type, JsonNode detail) {
  static LinkedRecord of(AuditRecord record) {
    return new LinkedRecord(
        record,
        Event.Type.valueOf(record.entry().type().toUpperCase(Locale.ROOT)),
        Json.read(record.entry().detail()));
  }

  public long seq() {
    return stored.seq();
  }

  public AuditEntry entry() {
    return stored.entry();
  }

  public @Nullable String approval() {
    return detail.path("approval").textValue();
  }

  /** Whether it tells of a call without being a step on its way, and so has no id. */
  public boolean isRemark() {
    return type == Event.Type.GUARDIAN_REVIEW
        || type == Event.Type.INJECTION_DETECTED
        || (type == Event.Type.PERMISSION_GRANTED && approval() == null);
  }

  @Nullable String call() {
    return detail.path("call").textValue();
  }
}
