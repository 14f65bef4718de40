package dev.toolgate.hooks.chat;

import dev.toolgate.approval.Approval;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.hooks.delivery.CallText;
import dev.toolgate.hooks.delivery.Channel;
import dev.toolgate.hooks.delivery.Delivery;
import dev.toolgate.hooks.delivery.DeliveryCause;
import dev.toolgate.hooks.delivery.Notification;
import dev.toolgate.hooks.delivery.Pace;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.hooks.delivery.Wording;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Posts a request in a chat, and rewrites the message when the request is settled. */
public record ChatChannel(HookConfig.Chat config, Messenger messenger) implements Channel {
  /** Room for the head, the foot and a service's markup. */
  private static final int FRAME = 400;

  @Override
  public List<String> recipients(DeliveryCause event, List<String> approvers) {
    return List.of(EVERYONE);
  }

  @Override
  public Pace pace() {
    return messenger.pace();
  }

  @Override
  public @Nullable String send(Notification notification) throws Undelivered {
    Delivery delivery = notification.delivery();
    if (delivery.event() == DeliveryCause.REPLY) {
      messenger.post(Post.plain(delivery.body(), delivery.recipient()), delivery.messageId());
      return null;
    }
    String link = notification.url().toString();
    CallText call =
        CallText.of(
            notification.item(), messenger.longest() - FRAME - link.length(), messenger::escape);
    if (delivery.event() == DeliveryCause.SETTLED) {
      Receipt receipt =
          notification.receipt() == null ? null : Receipt.parse(notification.receipt());
      if (receipt != null && receipt.chat().equals(config.chat())) {
        String foot = call.whole() ? "Details:" : "This call is shortened. All of it:";
        messenger.edit(
            receipt.message(),
            new Post(outcome(notification.approval()), call.text(), foot, link, List.of(), ""));
      }
      return null;
    }
    String message;
    try {
      message = messenger.post(request(notification, call), delivery.messageId());
    } catch (Undelivered e) {
      // An admin can correct the chat, or let the bot in, while the request is still pending.
      throw new Undelivered(e.getMessage(), e.retryAfter());
    }
    if (!Receipt.isId(message)) {
      throw Undelivered.permanent("the service did not give the message's id");
    }
    return new Receipt(config.chat(), message, call.whole()).stored();
  }

  @Override
  public void test(String user) throws Undelivered {
    messenger.post(Post.plain(Wording.test(user), ""), Delivery.newMessageId());
  }

  /** Hooks with one bot share its connection, since a service would split the events among two. */
  String bot() {
    return Hashes.sha256Hex(config.baseUrl() + " " + config.token());
  }

  private static Post request(Notification notification, CallText call) {
    String head = "Approval needed by " + Wording.time(notification.approval().expiresAt());
    String link = notification.url().toString();
    if (!call.whole()) {
      String foot =
          "This call is shortened, so it cannot be approved here. Reply n to deny it, or read all of it:";
      return new Post(head, call.text(), foot, link, List.of(Choice.NO), "");
    }
    boolean always = notification.mayRemember();
    String foot =
        (always ? "Reply y, always or n." : "Reply y or n.")
            + (notification.approval().secondFactor()
                ? " To approve, add your authenticator code, as in: y 123456"
                : "");
    List<Choice> buttons = always ? List.of(Choice.values()) : List.of(Choice.YES, Choice.NO);
    return new Post(head, call.text(), foot, link, buttons, "");
  }

  static String outcome(Approval approval) {
    String by = approval.decidedBy() == null ? "" : " by " + Wording.name(approval.decidedBy());
    return switch (approval.status()) {
      case PENDING -> "Still waiting";
      case APPROVED, USED -> "Approved" + by;
      case DENIED -> "Denied" + by;
      case EXPIRED -> "Expired";
    };
  }
}
