package dev.toolgate.hooks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.ApprovalListener;
import dev.toolgate.approval.Approvals;
import dev.toolgate.hooks.delivery.Channel;
import dev.toolgate.hooks.delivery.Deliveries;
import dev.toolgate.hooks.delivery.DeliveryCause;
import dev.toolgate.json.Json;
import jakarta.inject.Singleton;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Stores each hook's deliveries in the request's own transaction. It sends nothing. */
@Singleton
final class Outbox implements ApprovalListener {
  private final Channels channels;
  private final Deliveries deliveries;
  private final Approvals approvals;

  Outbox(Channels channels, Deliveries deliveries, Approvals approvals) {
    this.channels = channels;
    this.deliveries = deliveries;
    this.approvals = approvals;
  }

  @Override
  public void requested(Handle handle, Approval approval) {
    store(DeliveryCause.REQUESTED, approval);
  }

  @Override
  public void settled(Handle handle, Approval approval) {
    store(DeliveryCause.SETTLED, approval);
  }

  private void store(DeliveryCause event, Approval approval) {
    List<String> approvers = approvals.approvers(approval);
    for (Channels.Hook hook : channels.all().values()) {
      String name = hook.config().name();
      Channel channel = hook.channel();
      // After an outage, news of what nobody saw would only hold up the requests that are open.
      boolean unheardOf =
          event == DeliveryCause.SETTLED
              && !channel.announcesSettledRequests()
              && !deliveries.withdraw(name, approval.id());
      if (!unheardOf) {
        for (String recipient : channel.recipients(event, approvers)) {
          deliveries.add(name, approval.id(), event, recipient, changing(approval));
        }
      }
    }
  }

  // The rest of the item is read when it is sent, so that no second copy of the call is stored.
  private static String changing(Approval approval) {
    Approval.Answer answer = approval.answer();
    return Json.text(
        Json.object()
            .<ObjectNode>set("lapsedVotes", Json.array())
            .put("status", approval.status().toString())
            .put("decidedBy", approval.decidedBy())
            .put("decidedAt", answer == null ? null : answer.at().toString())
            .put("remember", answer == null ? null : answer.remember().toString())
            .put("covers", answer == null ? null : answer.covers())
            .put("note", approval.note())
            .put("expiresAt", approval.expiresAt().toString())
            .set("approvedBy", Json.array(approval.approvedBy())));
  }
}
