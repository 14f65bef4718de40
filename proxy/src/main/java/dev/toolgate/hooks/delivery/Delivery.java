package dev.toolgate.hooks.delivery;

import dev.toolgate.crypto.Hashes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One stored message to one recipient.
 *
 * @param messageId unique, and the same on every attempt, so that a receiver can drop a repeat
 * @param body a reply's text, or else the fields of the request's item that change, as they were
 *     then
 * @param attempts how many have begun
 */
public record Delivery(
    long id,
    String messageId,
    String hook,
    String approvalId,
    DeliveryCause event,
    String recipient,
    String body,
    int attempts,
    @Nullable String receipt,
    Instant createdAt) {

  /** Short enough for Discord's nonce, and with no full stop, which a signature would mistake. */
  public static String newMessageId() {
    return "msg_" + Hashes.randomId(10);
  }
}
