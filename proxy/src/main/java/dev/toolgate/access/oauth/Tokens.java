package dev.toolgate.access.oauth;

import static com.nimbusds.oauth2.sdk.OAuth2Error.INVALID_GRANT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.toolgate.access.Issuer;
import dev.toolgate.access.People;
import dev.toolgate.access.admin.ConnectionRegistry;
import dev.toolgate.access.credential.Grants;
import dev.toolgate.access.credential.Grants.Grant;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges codes and refresh tokens. Each works once, and a second use means that one of two
 * holders is a thief, so it ends the grant.
 */
@Singleton
final class Tokens {
  private static final int LONGEST_NAME = 40;

  private final Database database;
  private final Grants grants;
  private final Revocations revocations;
  private final ConnectionRegistry connections;
  private final People people;
  private final Issuer issuer;
  private final Clock clock;

  Tokens(
      Database database,
      Grants grants,
      Revocations revocations,
      ConnectionRegistry connections,
      People people,
      Issuer issuer,
      Clock clock) {
    this.database = database;
    this.grants = grants;
    this.revocations = revocations;
    this.connections = connections;
    this.people = people;
    this.issuer = issuer;
    this.clock = clock;
  }

  ObjectNode issue(String client, Parameters form) {
    String type = form.require("grant_type");
    if (!Registrations.GRANT_TYPES.contains(type)) {
      throw new OAuthError(
          OAuth2Error.UNSUPPORTED_GRANT_TYPE, "grant_type is authorization_code or refresh_token.");
    }
    form.requireResource(issuer);
    // Reuse is told by null, since an exception would roll the revocation back.
    ObjectNode reply =
        database.<@Nullable ObjectNode>write(
            handle ->
                type.equals("refresh_token") ? refresh(client, form) : exchange(client, form));
    if (reply == null) {
      throw new OAuthError(
          INVALID_GRANT, "That was used before, so the grant has been revoked. Sign in again.");
    }
    return reply;
  }

  private @Nullable ObjectNode exchange(String client, Parameters form) {
    Grant grant = live(grants.byCode(form.require("code")), client);
    AuthorizationRequest asked = AuthorizationRequest.from(grant.consent());
    String redirect = form.get("redirect_uri");
    if (!verifies(form.require("code_verifier"), asked.challenge())
        || (redirect != null && !redirect.equals(asked.redirect().toString()))) {
      throw new OAuthError(
          INVALID_GRANT,
          "The code_verifier or redirect_uri is not that of the authorization request.");
    }
    if (grant.refreshHash() != null) {
      revocations.end(grant, "its authorization code was used twice");
      return null;
    }
    try {
      connections.grant(
          user(grant),
          name(grant.user(), asked),
          grant.consent().withObjectProperty("entry"),
          grant.id(),
          asked.clientName());
    } catch (Problem | ConfigException e) {
      throw new OAuthError(INVALID_GRANT, String.valueOf(e.getMessage()));
    }
    return reply(grant, grants.start(grant));
  }

  private @Nullable ObjectNode refresh(String client, Parameters form) {
    String token = form.require("refresh_token");
    Grant grant = live(grants.byRefreshToken(token), client);
    user(grant);
    Grants.Pair fresh = grants.refresh(grant, token);
    if (fresh == null) {
      revocations.end(grant, "a refresh token was used twice");
      return null;
    }
    return reply(grant, fresh);
  }

  private Grant live(@Nullable Grant grant, String client) {
    if (grant == null || !grant.clientId().equals(client) || grant.expiresAt() <= clock.millis()) {
      throw gone();
    }
    return grant;
  }

  private Actor user(Grant grant) {
    Actor user = people.find(grant.user());
    if (user == null) {
      throw gone();
    }
    return user;
  }

  private static OAuthError gone() {
    return new OAuthError(
        INVALID_GRANT, "The grant is unknown, expired or revoked. Sign in again.");
  }

  private static boolean verifies(String verifier, String challenge) {
    return verifier.matches("[\\w.~-]{43,128}")
        && CodeChallenge.compute(CodeChallengeMethod.S256, new CodeVerifier(verifier))
            .getValue()
            .equals(challenge);
  }

  private static String name(String user, AuthorizationRequest asked) {
    String words =
        (user + " " + asked.clientName()).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String name =
        words.substring(0, Math.min(words.length(), LONGEST_NAME)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "client" : name;
  }

  private static ObjectNode reply(Grant grant, Grants.Pair tokens) {
    JsonNode scopes = grant.consent().path("entry").path("scopes");
    return Json.object()
        .put("access_token", tokens.access())
        .put("token_type", "Bearer")
        .put("expires_in", Grants.ACCESS_LIFE.toSeconds())
        .put("refresh_token", tokens.refresh())
        .put("scope", scopes.valueStream().map(JsonNode::asText).collect(Collectors.joining(" ")));
  }
}
