package dev.toolgate.store;

import dev.toolgate.concurrent.Threads;

/** The database or the data directory cannot be used. The message is one line, for an admin. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StoreException(String message) {
    super(message);
  }

  public StoreException(String what, Throwable cause) {
    super(what + ": " + Threads.reason(cause).lines().findFirst().orElse(""), cause);
  }
}
