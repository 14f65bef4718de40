package dev.toolgate.approval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.Facts;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A request as the API, the console and hooks show it, with secrets masked.
 *
 * @param head the request without its details
 * @param brief whether it has only the beginning of the arguments and the facts
 * @param masked whether the arguments differ from the call's
 * @param toolDescription the server's own words, given only if the facts tell nothing of the call
 */
public record ApprovalView(
    Approval head,
    Quorum quorum,
    JsonNode arguments,
    boolean brief,
    boolean masked,
    Facts facts,
    String reason,
    @Nullable String guardianReason,
    @Nullable String toolDescription,
    boolean mayRemember,
    URI url) {

  /** The approver's reason for a denial, or why the request has expired. */
  public @Nullable String note() {
    return head.status() == Approval.Status.EXPIRED ? head.expiryReason() : head.note();
  }

  public ObjectNode toJson() {
    ObjectNode item =
        Json.object()
            .put("id", head.id())
            .put("status", head.status().toString())
            .put("connection", head.connection())
            .put("requester", head.requester())
            .put("sender", head.sender())
            .put("server", head.server())
            .put("tool", head.tool())
            .put("toolDescription", toolDescription);
    item.set("arguments", arguments);
    item.put("rule", head.rule())
        .put("reason", reason)
        .put("risk", head.risk().toString())
        .put("guardianReason", guardianReason)
        .put("hard", head.hard())
        .put("mayRemember", mayRemember)
        .put("secondFactor", head.secondFactor())
        .put("quorum", quorum.needed());
    item.set("approvers", Json.array(quorum.approvers()));
    item.set("approvedBy", Json.array(quorum.agreed()));
    item.set("lapsedVotes", Json.array(quorum.lapsed()));
    ArrayNode panels = item.putArray("panels");
    for (Quorum.Share share : quorum.shares()) {
      ObjectNode panel = panels.addObject().put("from", share.from()).put("quorum", share.needed());
      panel.set("approvers", Json.array(share.approvers()));
      panel.set("approvedBy", Json.array(share.agreed()));
    }
    item.set("facts", facts.toJson());
    Approval.Answer answer = head.answer();
    return item.put("decidedBy", head.decidedBy())
        .put("decidedAt", answer == null ? null : answer.at().toString())
        .put("remember", answer == null ? null : answer.remember().toString())
        .put("covers", answer == null ? null : answer.covers())
        .put("note", note())
        .put("createdAt", head.createdAt().toString())
        .put("expiresAt", head.expiresAt().toString())
        .put("url", url.toString());
  }
}
