package dev.toolgate.access.credential;

/**
 * A secret for the user to put into an authenticator app. Show {@code Qr.svg(uri)} and, for typing,
 * the secret; send the ticket back with the app's first code.
 */
public record AuthenticatorOffer(String secret, String uri, String ticket) {
  @Override
  public String toString() {
    return "an authenticator offer";
  }
}
