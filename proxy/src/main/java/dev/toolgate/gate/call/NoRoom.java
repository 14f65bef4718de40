package dev.toolgate.gate.call;

/** Ends a call, before it is sent, for which the gateway has no memory just now. */
public final class NoRoom extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NoRoom(String reason) {
    super(reason, null, false, false);
  }
}
