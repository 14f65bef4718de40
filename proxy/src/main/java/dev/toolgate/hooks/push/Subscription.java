package dev.toolgate.hooks.push;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.problem.Problem;
import java.net.URI;
import java.util.Base64;

/**
 * One browser's address and keys.
 *
 * @param key the browser's public key in URL-safe Base64, as is {@code auth}
 */
record Subscription(String user, URI endpoint, String key, String auth) {
  private static final int LONGEST_ENDPOINT = 2048;

  /** Reads what a browser's {@code PushSubscription.toJSON()} gives. */
  static Subscription of(String user, JsonNode json) {
    String endpoint = json.path("endpoint").asText();
    try {
      var read =
          new Subscription(
              user,
              URI.create(endpoint),
              json.at("/keys/p256dh").asText(),
              json.at("/keys/auth").asText());
      if (endpoint.length() <= LONGEST_ENDPOINT
          && read.endpoint.getHost() != null
          && read.keyBytes().length == 65
          && read.keyBytes()[0] == 4
          && read.authBytes().length == 16) {
        return read;
      }
    } catch (IllegalArgumentException e) {
      // Reported below, without quoting the endpoint.
    }
    throw Problem.invalid(
        "Expected a browser's push subscription: endpoint, and keys with p256dh and auth.");
  }

  String id() {
    return Hashes.sha256Hex(endpoint.toString());
  }

  byte[] keyBytes() {
    return Base64.getUrlDecoder().decode(key);
  }

  byte[] authBytes() {
    return Base64.getUrlDecoder().decode(auth);
  }
}
