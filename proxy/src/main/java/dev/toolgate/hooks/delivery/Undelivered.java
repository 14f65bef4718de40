package dev.toolgate.hooks.delivery;

import java.time.Duration;

/** A service did not take a message, or dropped a connection. The message is for an admin. */
public final class Undelivered extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean permanent;
  private final Duration retryAfter;

  /** A failure that may pass. */
  public Undelivered(String message) {
    this(message, false, Duration.ZERO);
  }

  /** A failure after which the service must be left alone for a time. */
  public Undelivered(String message, Duration retryAfter) {
    this(message, false, retryAfter);
  }

  private Undelivered(String message, boolean permanent, Duration retryAfter) {
    super(message, null, false, false);
    this.permanent = permanent;
    this.retryAfter = retryAfter;
  }

  /** A failure that another attempt would repeat. */
  public static Undelivered permanent(String message) {
    return new Undelivered(message, true, Duration.ZERO);
  }

  public boolean permanent() {
    return permanent;
  }

  public Duration retryAfter() {
    return retryAfter;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
