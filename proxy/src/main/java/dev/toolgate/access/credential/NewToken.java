package dev.toolgate.access.credential;

/** The reply that hands out a token, this once. */
public record NewToken(String token) {
  @Override
  public String toString() {
    return "a token";
  }
}
