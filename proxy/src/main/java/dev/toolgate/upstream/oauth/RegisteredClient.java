package dev.toolgate.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import dev.toolgate.json.Json;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * The gateway as a client of one authorization server, for one resource.
 *
 * @param basic whether the secret goes in a header rather than in the body
 */
record RegisteredClient(
    String issuer,
    URI tokenEndpoint,
    URI resource,
    String id,
    @Nullable String secret,
    boolean basic) {
  TokenRequest request(AuthorizationGrant grant) {
    ClientID client = new ClientID(id);
    TokenRequest.Builder request =
        secret == null
            ? new TokenRequest.Builder(tokenEndpoint, client, grant)
            : new TokenRequest.Builder(
                tokenEndpoint,
                basic
                    ? new ClientSecretBasic(client, new Secret(secret))
                    : new ClientSecretPost(client, new Secret(secret)),
                grant);
    return request.resource(resource).build();
  }

  ObjectNode toJson() {
    return Json.object()
        .put("issuer", issuer)
        .put("tokenEndpoint", tokenEndpoint.toString())
        .put("resource", resource.toString())
        .put("id", id)
        .put("secret", secret)
        .put("basic", basic);
  }

  static RegisteredClient of(JsonNode json) {
    return new RegisteredClient(
        json.path("issuer").asText(),
        URI.create(json.path("tokenEndpoint").asText()),
        URI.create(json.path("resource").asText()),
        json.path("id").asText(),
        json.path("secret").textValue(),
        json.path("basic").asBoolean());
  }

  @Override
  public String toString() {
    return "client " + id;
  }
}
