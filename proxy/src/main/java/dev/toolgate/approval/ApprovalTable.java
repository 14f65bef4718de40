package dev.toolgate.approval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval.Details;
import dev.toolgate.approval.Approval.Status;
import dev.toolgate.approval.Approval.Subject;
import dev.toolgate.approval.Approval.Terms;
import dev.toolgate.audit.Excerpt;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.guardian.screen.CallMask;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Panel;
import dev.toolgate.policy.model.Risk;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code approvals}. A status here is the stored one, which time may have overtaken.
 */
@Singleton
final class ApprovalTable {
  private static final String HEAD =
      """
      seq, id, status, connection, connection_id, requester, sender, channel, session, server, tool, digest, basis,
      definition, rule, risk, hard, panels, timeout, second_factor, created_at, expires_at, approved_by,
      decided_by, decided_at, remember, covers, note
      """;
  private static final String OPEN = "status IN ('PENDING', 'APPROVED')";

  private final StoredCall calls;
  private final Redactor redactor;

  ApprovalTable(StoredCall calls, Redactor redactor) {
    this.calls = calls;
    this.redactor = redactor;
  }

  @Nullable Approval find(Handle handle, String id) {
    return whole(handle, "id = ?", id.replace('\0', '?'));
  }

  /** The newest request for this very call that still decides what becomes of it. */
  @Nullable Approval live(Handle handle, String digest, Instant now) {
    return whole(
        handle,
        "digest = ? AND status IN ('PENDING', 'APPROVED', 'DENIED') AND expires_at > ? ORDER BY seq DESC",
        digest,
        now.toEpochMilli());
  }

  /**
   * Those that can still be answered or used, newest first, without their details, which may be
   * large.
   */
  List<Approval> openHeads(Handle handle) {
    return heads(handle, OPEN + " ORDER BY seq DESC");
  }

  /** The head of this request, or none if it is unknown. */
  List<Approval> head(Handle handle, String id) {
    return heads(handle, "id = ?", id.replace('\0', '?'));
  }

  /** The head of this request, or none if it is not open. */
  List<Approval> openHead(Handle handle, String id) {
    return head(handle, id).stream().filter(Approval::open).toList();
  }

  /** The heads of the open ones whose time is up. */
  List<Approval> overdue(Handle handle, Instant now) {
    return heads(handle, OPEN + " AND expires_at <= ?", now.toEpochMilli());
  }

  List<String> pendingIds(Handle handle) {
    return handle
        .select("SELECT id FROM approvals WHERE status = 'PENDING'")
        .mapTo(String.class)
        .list();
  }

  /** The newest below a number, without their details; only one user's if one is given. */
  List<Approval> heads(Handle handle, long before, @Nullable String requester, int count) {
    return requester == null
        ? heads(handle, "seq < ? ORDER BY seq DESC LIMIT ?", before, count)
        : heads(
            handle,
            "requester = ? AND seq < ? ORDER BY seq DESC LIMIT ?",
            requester,
            before,
            count);
  }

  /** When each of a connection's or a channel's pending requests expires, soonest first. */
  List<Long> pendingUntil(Handle handle, boolean ofChannel, String owner, Instant now) {
    return handle
        .select(
            "SELECT expires_at FROM approvals WHERE status = 'PENDING' AND "
                + (ofChannel ? "channel" : "connection_id")
                + " = ? AND expires_at > ? ORDER BY expires_at",
            owner,
            now.toEpochMilli())
        .mapTo(Long.class)
        .list();
  }

  int countPending(Handle handle, Instant now) {
    return handle
        .select(
            "SELECT COUNT(*) FROM approvals WHERE status = 'PENDING' AND expires_at > ?",
            now.toEpochMilli())
        .mapTo(Integer.class)
        .one();
  }

  /** Seals the request at once, and gives the statement that stores it. */
  Consumer<Handle> insertion(Approval approval) {
    Subject who = approval.subject();
    PolicyConfig.Approval how = approval.terms().approval();
    String details = calls.details(approval.id(), approval.details());
    String arguments = calls.arguments(approval.id(), approval.arguments());
    return handle ->
        handle.execute(
            """
        INSERT INTO approvals (id, status, connection, connection_id, requester, sender, channel, session, server, tool,
          digest, basis, definition, rule, risk, hard, panels, timeout, second_factor, created_at, expires_at,
          approved_by, deflated, details, arguments)
        VALUES (?, 'PENDING', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '[]', 1, ?, ?)
        """,
            approval.id(),
            who.connection(),
            who.identity(),
            who.requester(),
            who.sender(),
            who.channel(),
            who.session(),
            who.server(),
            who.tool(),
            who.digest(),
            who.basis().policy() + ' ' + who.basis().server(),
            who.definition(),
            approval.rule(),
            approval.risk().name(),
            approval.hard() ? 1 : 0,
            text(how.panels()),
            how.timeout().toMillis(),
            how.secondFactorRequired() ? 1 : 0,
            approval.createdAt().toEpochMilli(),
            approval.expiresAt().toEpochMilli(),
            details,
            arguments);
  }

  /**
   * Long arguments are stored once: here until the call is forwarded, and from then on in that
   * audit record. The excerpt serves if retention prunes the record first.
   */
  void leaveArgumentsTo(Handle handle, Approval used, long forwarding) {
    ObjectNode arguments = used.arguments();
    if (Excerpt.fits(arguments)) {
      return;
    }
    Facts facts = used.details().facts();
    CallMask call = CallMask.of(facts);
    UnaryOperator<JsonNode> mask = json -> redactor.arguments(json, call);
    // The passwords among a command's parsed words can only be found beside its unmasked text.
    if (facts.commands().isEmpty() || mask.apply(arguments).equals(arguments)) {
      setArguments(handle, used.id(), Excerpt.of(arguments, mask).json(), forwarding);
    }
  }

  /** For a request that can be used again. */
  void takeArgumentsBack(Handle handle, Approval approved) {
    setArguments(handle, approved.id(), approved.arguments(), null);
  }

  private void setArguments(
      Handle handle, String id, JsonNode arguments, @Nullable Long forwarding) {
    handle
        .createUpdate("UPDATE approvals SET arguments = ?, forwarding = ? WHERE id = ?")
        .bind(0, calls.arguments(id, arguments))
        .bind(1, forwarding)
        .bind(2, id)
        .execute();
  }

  /** Stores a request's new state, provided that its stored status is still {@code from}. */
  boolean move(Handle handle, Status from, Approval to) {
    Approval.Answer answer = to.answer();
    return 1
        == handle.execute(
            """
            UPDATE approvals SET status = ?, expires_at = ?, approved_by = ?, decided_by = ?,
              decided_at = CAST(? AS BIGINT), remember = ?, covers = ?, note = ?
            WHERE id = ? AND status = ?
            """,
            to.status().name(),
            to.expiresAt().toEpochMilli(),
            Json.text(Json.array(to.approvedBy())),
            to.decidedBy(),
            answer == null ? null : answer.at().toEpochMilli(),
            answer == null ? null : answer.remember().name(),
            answer == null ? null : answer.covers(),
            to.note(),
            to.id(),
            from.name());
  }

  void prune(Handle handle, Instant before) {
    handle.execute(
        "DELETE FROM approvals WHERE NOT " + OPEN + " AND expires_at < ?", before.toEpochMilli());
  }

  private @Nullable Approval whole(Handle handle, String where, Object... values) {
    return handle
        .select(
            "SELECT %s, %s FROM approvals WHERE %s LIMIT 1"
                .formatted(HEAD, StoredCall.COLUMNS, where),
            values)
        .map((row, context) -> read(row, calls.read(row)))
        .findFirst()
        .orElse(null);
  }

  private List<Approval> heads(Handle handle, String where, Object... values) {
    return handle
        .select("SELECT " + HEAD + " FROM approvals WHERE " + where, values)
        .map((row, context) -> read(row, Details.NONE))
        .list();
  }

  private static String text(List<Panel> panels) {
    ArrayNode json = Json.array();
    panels.forEach(
        panel ->
            json.addObject()
                .put("who", panel.who().name())
                .put("quorum", panel.quorum())
                .set("names", Json.array(panel.names())));
    return Json.text(json);
  }

  private static List<Panel> panels(String text) {
    return Json.read(text)
        .valueStream()
        .map(
            panel ->
                new Panel(
                    Panel.Who.valueOf(panel.path("who").asText()),
                    panel.path("names").valueStream().map(JsonNode::asText).toList(),
                    panel.path("quorum").asInt()))
        .toList();
  }

  private static Approval read(ResultSet row, Details details) throws SQLException {
    String basis = row.getString("basis");
    int space = basis.lastIndexOf(' ');
    Subject subject =
        new Subject(
            row.getString("connection"),
            row.getString("connection_id"),
            row.getString("requester"),
            row.getString("sender"),
            row.getString("channel"),
            row.getString("session"),
            row.getString("server"),
            row.getString("tool"),
            row.getString("digest"),
            new Approval.Basis(basis.substring(0, space), basis.substring(space + 1)),
            row.getString("definition"));
    var how =
        new PolicyConfig.Approval(
            panels(row.getString("panels")),
            Duration.ofMillis(row.getLong("timeout")),
            row.getInt("second_factor") == 1);
    Terms terms =
        new Terms(
            row.getString("rule"),
            Risk.valueOf(row.getString("risk")),
            row.getInt("hard") == 1,
            how);
    return new Approval(
        row.getString("id"),
        row.getLong("seq"),
        Status.valueOf(row.getString("status")),
        subject,
        terms,
        details,
        Instant.ofEpochMilli(row.getLong("created_at")),
        Instant.ofEpochMilli(row.getLong("expires_at")),
        Json.read(row.getString("approved_by")).valueStream().map(JsonNode::asText).toList(),
        row.getString("decided_by"),
        row.getString("remember") == null
            ? null
            : new Approval.Answer(
                Instant.ofEpochMilli(row.getLong("decided_at")),
                Remember.valueOf(row.getString("remember")),
                row.getString("covers")),
        row.getString("note"));
  }
}
