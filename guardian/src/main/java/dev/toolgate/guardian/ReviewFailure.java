package dev.toolgate.guardian;

import io.micronaut.http.client.exceptions.ReadTimeoutException;

/** Why a review has no answer, in words that are safe to show to the agent. */
final class ReviewFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  ReviewFailure(String message) {
    super(message, null, false, false);
  }

  /** Another exception's message can hold a URL or a header, so only its kind is told. */
  static String describe(Throwable error) {
    if (error instanceof ReviewFailure) {
      return String.valueOf(error.getMessage());
    }
    if (error instanceof ReadTimeoutException) {
      return "the model's server stopped answering";
    }
    Throwable cause = error.getCause() == null ? error : error.getCause();
    return "the model's server could not be asked (" + cause.getClass().getSimpleName() + ")";
  }
}
