package dev.toolgate.hooks.chat;

import java.math.BigDecimal;

/**
 * Where a request was posted.
 *
 * @param whole whether the message shows all of the call
 */
record Receipt(String chat, String message, boolean whole) {
  static Receipt parse(String stored) {
    String[] parts = stored.split(" ", -1);
    return new Receipt(parts[0], parts[1], parts[2].equals("whole"));
  }

  String stored() {
    return chat + " " + message + (whole ? " whole" : " shortened");
  }

  /** Whether the request stood in the chat before this message did. No clock is involved. */
  boolean precedes(IncomingMessage incoming) {
    return chat.equals(incoming.chat())
        && isId(incoming.id())
        && new BigDecimal(message).compareTo(new BigDecimal(incoming.id())) < 0;
  }

  static boolean isId(String text) {
    return text.matches("\\d{1,20}(\\.\\d{1,9})?");
  }
}
