package dev.toolgate.upstream.oauth;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import dev.toolgate.store.Sealer;
import dev.toolgate.text.Visible;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A person's sign-in to a server: the authorization code flow, on any replica. Methods block. */
@Singleton
public final class SignIns {
  /** Where the authorization server sends the person's browser back to. */
  public static final String CALLBACK = "/api/v1/server-sign-in";

  private static final Duration VALID = Duration.ofMinutes(10);
  private static final String OFFLINE = "offline_access";

  private final Settings settings;
  private final Database database;
  private final Sealer sealer;
  private final ServerGrants grants;
  private final OAuthHttpClient http;
  private final TokenRequests tokens;
  private final Audit audit;
  private final Clock clock;

  SignIns(
      Settings settings,
      Database database,
      Sealer sealer,
      ServerGrants grants,
      OAuthHttpClient http,
      TokenRequests tokens,
      Audit audit,
      Clock clock) {
    this.settings = settings;
    this.database = database;
    this.sealer = sealer;
    this.grants = grants;
    this.http = http;
    this.tokens = tokens;
    this.audit = audit;
    this.clock = clock;
  }

  /** The address at which the actor signs in. It works once, and only in their browser. */
  public URI begin(Actor actor, ServerConfig server, String challenge) {
    if (!new Credentials(server, actor.name(), grants).maySignIn()) {
      throw Problem.invalid(
          "Only a server with a url and no Authorization header can be signed in to.");
    }
    try {
      AuthorizationServer authorizationServer =
          AuthorizationServer.discover(
              http,
              requireNonNull(server.url()),
              new Challenge(challenge),
              server.oauth() == null ? null : server.oauth().issuer());
      Grant earlier = grants.find(server, ServerGrants.holder(server, actor.name()));
      Scope scope = scope(server, authorizationServer, earlier);
      RegisteredClient client = Registration.client(http, server, authorizationServer, callback());
      if (earlier != null) {
        tokens.bind(server, earlier.client()); // A grant can be older than the record of issuers.
      }
      tokens.requireBoundIssuer(server, client);
      State state = new State();
      CodeVerifier verifier = new CodeVerifier();
      AuthorizationRequest.Builder request =
          new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
              .endpointURI(authorizationServer.endpoint("authorization"))
              .redirectionURI(callback())
              .scope(scope.isEmpty() ? null : scope)
              .state(state)
              .codeChallenge(verifier, CodeChallengeMethod.S256)
              .resource(client.resource());
      if (scope.contains(OFFLINE)) {
        request.customParameter(
            "prompt",
            "consent"); // OpenID Connect ignores offline_access unless consent is asked for.
      }
      if (server.oauth() != null) {
        server.oauth().parameters().forEach(request::customParameter);
      }
      ObjectNode begun =
          Json.object()
              .put("scope", scope.toString())
              .put("server", server.name())
              .put("entry", server.digest())
              .put("verifier", verifier.getValue());
      begun.put(
          "needsIssuer",
          authorizationServer
              .metadata()
              .path("authorization_response_iss_parameter_supported")
              .asBoolean());
      keep(actor, state.getValue(), begun.set("client", client.toJson()));
      return request.build().toURI();
    } catch (IOException e) {
      throw failed(server.name(), e);
    }
  }

  /**
   * Takes the callback's query, and returns the name of the server that is now signed in to.
   *
   * @param permitted throws unless the actor may still sign in to that server
   */
  public String finish(
      Actor actor, Function<String, @Nullable String> query, Consumer<ServerConfig> permitted) {
    JsonNode begun = take(actor, requireNonNullElse(query.apply("state"), ""));
    RegisteredClient client = RegisteredClient.of(begun.path("client"));
    ServerConfig server = settings.current().servers().get(begun.path("server").asText());
    if (server == null || !server.digest().equals(begun.path("entry").asText())) {
      throw Problem.conflict(
          "The server's entry has changed since this sign-in began. Begin again.");
    }
    String issuer = query.apply("iss");
    if (issuer == null ? begun.path("needsIssuer").asBoolean() : !issuer.equals(client.issuer())) {
      throw Problem.forbidden(
          "The answer is not from the server's authorization server. Begin again.");
    }
    String code = query.apply("code");
    if (code == null || code.isBlank()) {
      throw Problem.forbidden(
          "The sign-in was refused: "
              + Visible.shortened(requireNonNullElse(query.apply("error"), "no code came"), 60)
              + ".");
    }
    try {
      CodeVerifier verifier = new CodeVerifier(begun.path("verifier").asText());
      TokenAnswer answer =
          tokens.send(
              server,
              client,
              new AuthorizationCodeGrant(new AuthorizationCode(code), callback(), verifier));
      Grant grant = Grant.issued(client, answer, Grant.words(begun.path("scope").asText()), clock);
      database.update(
          audit
              .adminChange(actor, "signed in to server " + server.name())
              .andThen(
                  handle -> {
                    permitted.accept(server);
                    grants.store(handle, server, ServerGrants.holder(server, actor.name()), grant);
                  }));
      return server.name();
    } catch (IOException e) {
      throw failed(server.name(), e);
    }
  }

  /**
   * The entry's scopes, or else what the server asks for and, so that a step up loses none, the
   * earlier grant's.
   */
  private static Scope scope(
      ServerConfig server, AuthorizationServer authorizationServer, @Nullable Grant earlier) {
    List<String> words =
        new ArrayList<>(server.oauth() == null ? List.of() : server.oauth().scopes());
    if (words.isEmpty()) {
      if (earlier != null && earlier.client().issuer().equals(authorizationServer.issuer())) {
        words.addAll(earlier.scopes());
      }
      words.addAll(authorizationServer.scopes());
    }
    Scope scope = new Scope();
    words.stream().filter(word -> !word.isBlank()).forEach(scope::add);
    if (!scope.isEmpty() && authorizationServer.supports("scopes", OFFLINE)) {
      scope.add(OFFLINE);
    }
    return scope;
  }

  private void keep(Actor actor, String state, ObjectNode begun) {
    database.update(
        handle -> {
          handle.execute("DELETE FROM server_sign_ins WHERE expires_at <= ?", clock.millis());
          handle.execute(
              "INSERT INTO server_sign_ins VALUES (?, ?, ?)",
              Hashes.sha256Hex(state),
              sealer.seal(purpose(actor), Json.text(begun)),
              clock.millis() + VALID.toMillis());
        });
  }

  private JsonNode take(Actor actor, String state) {
    String key = Hashes.sha256Hex(state);
    return database.write(
        handle -> {
          String sealed =
              handle
                  .select(
                      "SELECT sealed FROM server_sign_ins WHERE state_hash = ? AND expires_at > ?",
                      key,
                      clock.millis())
                  .mapTo(String.class)
                  .findOne()
                  .orElse("");
          String begun = sealer.open(purpose(actor), sealed);
          if (begun == null) {
            throw Problem.forbidden(
                "This sign-in has expired, has been used, or was begun by someone else. Begin again.");
          }
          handle.execute("DELETE FROM server_sign_ins WHERE state_hash = ?", key);
          return Json.read(begun);
        });
  }

  private static String purpose(Actor actor) {
    return "server sign-in by " + actor.name();
  }

  URI callback() {
    return settings.current().publicUrl().resolve(CALLBACK);
  }

  private static Problem failed(String server, IOException why) {
    return Problem.invalid(
        "Cannot sign in to "
            + server
            + ": "
            + Visible.shortened(String.valueOf(why.getMessage()), 500)
            + ".");
  }
}
