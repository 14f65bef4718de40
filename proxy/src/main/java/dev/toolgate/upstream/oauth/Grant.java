package dev.toolgate.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.token.Tokens;
import dev.toolgate.json.Json;
import dev.toolgate.text.Visible;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The tokens with which the gateway uses a server.
 *
 * @param refreshAt epoch milliseconds, shortly before the access token expires
 */
record Grant(
    RegisteredClient client, String accessToken, @Nullable String refreshToken, long refreshAt) {
  private static final long LONGEST_SECONDS = Duration.ofDays(3650).toSeconds();

  /** The authorization server has refused, so asking again is of no use. */
  static final class Refused extends IOException {
    private static final long serialVersionUID = 1;

    Refused(String code) {
      super("the authorization server refused: " + Visible.shortened(code, 60));
    }
  }

  /** Blocks. The earlier refresh token stays if no new one is issued. */
  static Grant obtain(
      RegisteredClient client, AuthorizationGrant proof, @Nullable String earlier, Clock clock)
      throws IOException {
    HTTPResponse answer = OAuthHttpClient.send(client.request(proof).toHTTPRequest());
    try {
      TokenResponse response = TokenResponse.parse(answer);
      if (!response.indicatesSuccess()) {
        String code = response.toErrorResponse().getErrorObject().getCode();
        boolean definite =
            code != null && (answer.getStatusCode() == 400 || answer.getStatusCode() == 401);
        throw definite
            ? new Refused(code)
            : new IOException("the authorization server answered HTTP " + answer.getStatusCode());
      }
      Tokens tokens = response.toSuccessResponse().getTokens();
      long seconds = tokens.getAccessToken().getLifetime();
      long millis = 1000 * (seconds <= 0 ? LONGEST_SECONDS : Math.min(seconds, LONGEST_SECONDS));
      return new Grant(
          client,
          tokens.getAccessToken().getValue(),
          tokens.getRefreshToken() == null ? earlier : tokens.getRefreshToken().getValue(),
          clock.millis() + millis - Math.min(millis / 5, 60_000));
    } catch (ParseException e) {
      throw new IOException("the authorization server's answer holds no usable token", e);
    }
  }

  String toText() {
    return Json.text(
        Json.object()
            .put("accessToken", accessToken)
            .put("refreshToken", refreshToken)
            .put("refreshAt", refreshAt)
            .set("client", client.toJson()));
  }

  static Grant of(String text) {
    JsonNode json = Json.read(text);
    return new Grant(
        RegisteredClient.of(json.path("client")),
        json.path("accessToken").asText(),
        json.path("refreshToken").textValue(),
        json.path("refreshAt").asLong());
  }

  @Override
  public String toString() {
    return "grant for " + client;
  }
}
