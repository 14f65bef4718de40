package dev.toolgate.access.oauth;

import com.nimbusds.oauth2.sdk.ErrorObject;

/**
 * A refusal in OAuth's terms: one of its error codes, and a sentence for the client's developer.
 */
final class OAuthError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorObject error;

  OAuthError(ErrorObject kind, String description) {
    super(description, null, false, false);
    error = kind.setDescription(ErrorObject.removeIllegalChars(description));
  }

  ErrorObject error() {
    return error;
  }
}
