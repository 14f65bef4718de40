package dev.toolgate.hooks.chat;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person's message or press of a button, with the service's own ids.
 *
 * @param id the message's, or the press's
 * @param about the message that was replied to, or whose button was pressed; empty if none
 * @param thread where a word back belongs; empty for the chat itself
 * @param written when a message was; null for a press
 */
public record IncomingMessage(
    String id,
    String chat,
    String person,
    String text,
    String about,
    String thread,
    @Nullable Instant written) {

  static IncomingMessage press(String id, String chat, String person, String word, String message) {
    return new IncomingMessage(id, chat, person, word, message, message, null);
  }
}
