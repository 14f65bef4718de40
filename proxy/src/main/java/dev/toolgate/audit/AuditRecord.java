package dev.toolgate.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;

/** An entry in its place in the chain. */
public record AuditRecord(long seq, AuditEntry entry, String hash) {
  static AuditRecord read(ResultSet row) throws SQLException {
    AuditEntry entry =
        new AuditEntry(
            row.getLong(2),
            row.getString(3),
            row.getString(4),
            row.getString(5),
            row.getString(6),
            row.getString(7));
    return new AuditRecord(row.getLong(1), entry, row.getString(8));
  }

  /** The API's item, and a line of the export. */
  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("seq", seq)
            .put("type", entry.type())
            .put("time", Instant.ofEpochMilli(entry.time()).toString())
            .put("connection", entry.connection())
            .put("tool", entry.tool());
    json.set("arguments", entry.arguments() == null ? null : Json.read(entry.arguments()));
    json.set("detail", Json.read(entry.detail()));
    return json.put("hash", hash);
  }
}
