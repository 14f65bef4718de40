package dev.toolgate.hooks.chat;

import dev.toolgate.hooks.delivery.Pace;
import dev.toolgate.hooks.delivery.Undelivered;
import java.util.function.Consumer;

/** A chat service's protocol. What is said, and what an answer does, is the same in all of them. */
public interface Messenger {
  /** The longest message, in UTF-16 units. */
  int longest();

  Pace pace();

  /** Changes what would end a verbatim block. */
  default String escape(String verbatim) {
    return verbatim;
  }

  /**
   * Posts a message, and returns its id: a number that grows with each message of the chat.
   *
   * @param key the same on every attempt at one message
   */
  String post(Post post, String key) throws Undelivered;

  void edit(String message, Post post) throws Undelivered;

  /**
   * Connects, and passes on what the bot hears in any chat. It returns when the service asks for a
   * new connection or the thread is interrupted, and may then be called again.
   *
   * @param connected is run once the service has accepted the bot
   */
  void listen(Consumer<IncomingMessage> inbox, Runnable connected) throws Undelivered;
}
