package dev.toolgate.guardian;

import io.micronaut.http.client.exceptions.ReadTimeoutException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import javax.net.ssl.SSLHandshakeException;

/** Why a review has no answer, in words that are safe to show to the agent. */
final class ReviewFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What can bring a failure about. */
  enum Origin {
    /** A caller can, by what it sends or how often. */
    CALLER,
    /** A faulty server, or a sound one that is given a long call or a flood of calls. */
    LOAD,
    /** Only the server or its configuration. */
    SERVER
  }

  private final Origin origin;

  ReviewFailure(Origin origin, String message) {
    super(message, null, false, false);
    this.origin = origin;
  }

  /** Another exception's message can hold a URL or a header, so only its kind is told. */
  static ReviewFailure of(Throwable error) {
    if (error instanceof ReviewFailure failure) {
      return failure;
    }
    if (error instanceof ReadTimeoutException) {
      return new ReviewFailure(Origin.LOAD, "the model's server stopped answering");
    }
    Throwable cause = error.getCause() == null ? error : error.getCause();
    boolean unreachable =
        cause instanceof ConnectException
            || cause instanceof NoRouteToHostException
            || cause instanceof UnknownHostException
            || cause instanceof SSLHandshakeException;
    return new ReviewFailure(
        unreachable ? Origin.SERVER : Origin.LOAD,
        "the model's server could not be asked (" + cause.getClass().getSimpleName() + ")");
  }

  Origin origin() {
    return origin;
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
