package dev.toolgate.approval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.admission.Admission;
import dev.toolgate.admission.MessageScanner;
import dev.toolgate.approval.Approval.Details;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.StoreException;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The sealed columns of a request. The arguments have one to themselves, so that no nesting is
 * added to what may be at the depth limit.
 */
@Singleton
final class StoredCall {
  /** What {@link #read} needs of a row of {@code approvals}. */
  static final String COLUMNS =
      """
      details, deflated, arguments,
      (SELECT audit.arguments FROM audit WHERE audit.seq = approvals.forwarding) AS logged
      """;

  /** The memory that sealing or opening takes for each byte of JSON. */
  private static final int COPIES = 10;

  /** The same for each deflated byte of the details, which may inflate a thousandfold. */
  private static final int INFLATED = 1_000 * COPIES;

  private static final long MOST_TAKEN = 200 << 20;

  private final Sealer sealer;
  private final Admission admission;

  StoredCall(Sealer sealer, Admission admission) {
    this.sealer = sealer;
    this.admission = admission;
  }

  String arguments(String id, JsonNode arguments) {
    return admission.lend(
        COPIES * MessageScanner.cost(arguments),
        () -> sealer.seal("arguments " + id, Json.text(arguments)));
  }

  /**
   * The facts would repeat a command twice over. So they name the argument that holds it, and are
   * deflated, which leaves little of its parsed words.
   */
  String details(String id, Details call) {
    return admission.lend(call.facts().cost(), () -> sealDetails(id, call));
  }

  private String sealDetails(String id, Details call) {
    ObjectNode facts = call.facts().toJson();
    Map<String, String> keys = new HashMap<>();
    if (!call.facts().commands().isEmpty()) {
      call.arguments().forEachEntry((key, value) -> keys.put(value.textValue(), key));
    }
    ArrayNode commands = facts.putArray("commands");
    for (String command : call.facts().commands()) {
      if (keys.containsKey(command)) {
        commands.addObject().put("argument", keys.get(command));
      } else {
        commands.add(command);
      }
    }
    ObjectNode details =
        Json.object()
            .put("reason", call.reason())
            .put("guardianReason", call.guardianReason())
            .<ObjectNode>set("findings", Json.array(call.findings()))
            .set("facts", facts);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream deflating = new DeflaterOutputStream(bytes)) {
      Json.write(details, deflating);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sealer.sealBytes("details " + id, bytes.toByteArray());
  }

  Details read(ResultSet row) throws SQLException {
    String id = row.getString("id");
    String logged = row.getString("logged");
    String arguments = logged == null ? row.getString("arguments") : logged;
    byte[] details = unseal("details", id, row.getString("details"));
    boolean deflated = row.getInt("deflated") == 1;
    String rule = row.getString("rule");
    long cost = (long) COPIES * arguments.length() + (long) INFLATED * details.length;
    return admission.lend(
        Math.min(cost, MOST_TAKEN),
        () ->
            details(
                Json.readObject(
                    logged == null
                        ? new String(unseal("arguments", id, arguments), UTF_8)
                        : logged),
                deflated
                    ? Json.read(new InflaterInputStream(new ByteArrayInputStream(details)))
                    : Json.read(details),
                rule));
  }

  private static Details details(ObjectNode arguments, JsonNode details, String rule) {
    ArrayNode commands = details.withArray("/facts/commands");
    for (int i = 0; i < commands.size(); i++) {
      if (commands.get(i).isObject()) {
        commands.set(i, arguments.path(commands.get(i).path("argument").asText()).asText());
      }
    }
    return new Details(
        arguments,
        Facts.fromJson(details.path("facts")),
        findings(details, rule),
        details.path("reason").asText(),
        details.path("guardianReason").textValue());
  }

  /** A request that 0.1.0 stored has only the one finding for which a person was asked. */
  private static List<String> findings(JsonNode details, String rule) {
    return details.has("findings")
        ? details.get("findings").valueStream().map(JsonNode::asText).toList()
        : List.of(Grounds.finding(Verdict.APPROVE, rule));
  }

  private byte[] unseal(String column, String id, String sealed) {
    byte[] bytes = sealer.openBytes(column + " " + id, sealed);
    if (bytes == null) {
      throw new StoreException("the stored request " + id + " has been altered");
    }
    return bytes;
  }
}
