package dev.toolgate.serve;

/** The gateway cannot start. The message is one line that says what to do. */
public final class StartFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  StartFailure(String message) {
    super(message, null, false, false);
  }
}
