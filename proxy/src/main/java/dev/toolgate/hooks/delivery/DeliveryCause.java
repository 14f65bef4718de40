package dev.toolgate.hooks.delivery;

/** Why something is sent. */
public enum DeliveryCause {
  REQUESTED,
  SETTLED,
  /** A word back to someone who answered in a chat. */
  REPLY
}
