package dev.toolgate.access.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationErrorResponse;
import com.nimbusds.oauth2.sdk.AuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import dev.toolgate.json.Json;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** An authorization request whose client and redirect address have been checked. */
record AuthorizationRequest(
    String clientId, String clientName, URI redirect, @Nullable String state, String challenge) {

  static AuthorizationRequest from(JsonNode json) {
    return new AuthorizationRequest(
        json.path("clientId").asText(),
        json.path("clientName").asText(),
        URI.create(json.path("redirect").asText()),
        json.path("state").textValue(),
        json.path("challenge").asText());
  }

  ObjectNode toJson() {
    return Json.object()
        .put("clientId", clientId)
        .put("clientName", clientName)
        .put("redirect", redirect.toString())
        .put("state", state)
        .put("challenge", challenge);
  }

  URI granted(String code, String issuer) {
    return new AuthorizationSuccessResponse(
            redirect,
            new AuthorizationCode(code),
            null,
            State.parse(state),
            new Issuer(issuer),
            ResponseMode.QUERY)
        .toURI();
  }

  URI refused(ErrorObject error, String issuer) {
    return new AuthorizationErrorResponse(
            redirect, error, State.parse(state), new Issuer(issuer), ResponseMode.QUERY)
        .toURI();
  }
}
