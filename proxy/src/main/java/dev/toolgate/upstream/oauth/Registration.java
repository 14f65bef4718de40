package dev.toolgate.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.outbound.OutboundRequest;
import dev.toolgate.outbound.OutboundResponse;
import java.io.IOException;
import java.net.URI;

/**
 * The gateway's identity at an authorization server: configured, registered, or its own document.
 */
final class Registration {
  static final String DOCUMENT = "/oauth/client.json";

  private Registration() {}

  /** Blocks. */
  static RegisteredClient client(
      OAuthHttpClient http,
      ServerConfig server,
      AuthorizationServer authorizationServer,
      URI callback)
      throws IOException {
    ServerConfig.OAuth configured = server.oauth();
    String methods = "token_endpoint_auth_methods";
    boolean basic =
        authorizationServer.supports(methods, "client_secret_basic")
            || !authorizationServer.supports(methods, "client_secret_post");
    if (configured != null && configured.clientId() != null) {
      return authorizationServer.client(configured.clientId(), configured.clientSecret(), basic);
    }
    // Registering comes first, as it also works for a gateway that cannot be reached from outside.
    if (!authorizationServer.metadata().hasNonNull("registration_endpoint")) {
      if (authorizationServer.metadata().path("client_id_metadata_document_supported").asBoolean()
          && callback.getScheme().equals("https")
          && !OAuthHttpClient.loopback(callback)) {
        return authorizationServer.client(
            callback.resolve(DOCUMENT).toString(), null, /* basic= */ false);
      }
      throw new IOException(
          "the authorization server takes no registrations; register "
              + callback
              + " with it, and set oauth.clientId");
    }
    String method =
        authorizationServer.supports(methods, "none")
            ? "none"
            : basic ? "client_secret_basic" : "client_secret_post";
    OutboundResponse response =
        http.post(
            OutboundRequest.post(
                authorizationServer.endpoint("registration"),
                "application/json",
                Json.bytes(metadata(callback, method))));
    JsonNode given = response.json();
    if (!response.ok() || given.path("client_id").asText("").isBlank()) {
      throw new IOException(
          "the authorization server refused to register "
              + callback
              + " (HTTP "
              + response.status()
              + " "
              + given.path("error_description").asText(given.path("error").asText())
              + "); register it there, and set oauth.clientId");
    }
    method = given.path("token_endpoint_auth_method").asText(method);
    String secret =
        method.equals("none") || given.path("client_secret").asText("").isBlank()
            ? null
            : given.get("client_secret").asText();
    return authorizationServer.client(
        given.get("client_id").asText(), secret, method.equals("client_secret_basic"));
  }

  /** The gateway's client ID metadata document. */
  static ObjectNode document(URI callback) {
    return metadata(callback, "none").put("client_id", callback.resolve(DOCUMENT).toString());
  }

  private static ObjectNode metadata(URI callback, String method) {
    ObjectNode json =
        Json.object()
            .put("client_name", "Toolgate")
            .put("application_type", OAuthHttpClient.loopback(callback) ? "native" : "web")
            .put("token_endpoint_auth_method", method);
    json.putArray("redirect_uris").add(callback.toString());
    json.putArray("grant_types").add("authorization_code").add("refresh_token");
    json.putArray("response_types").add("code");
    return json;
  }
}
