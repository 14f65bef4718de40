package dev.toolgate.access.oauth;

import static com.nimbusds.oauth2.sdk.client.RegistrationError.INVALID_CLIENT_METADATA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import dev.toolgate.access.AddressLimit;
import dev.toolgate.access.Addresses;
import dev.toolgate.api.Bodies;
import dev.toolgate.json.BadJson;
import dev.toolgate.json.Json;
import io.github.bucket4j.TimeMeter;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Error;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** The endpoints that an OAuth client calls itself. */
@Controller(consumes = "*/*")
@ExecuteOn(TaskExecutors.BLOCKING)
final class OAuthRoutes {
  static final String REGISTER = "/oauth/register";
  static final String TOKEN = "/oauth/token";
  static final String REVOKE = "/oauth/revoke";
  private static final int REGISTRATIONS_PER_MINUTE = 60;

  private final Registrations registrations;
  private final Tokens tokens;
  private final Revocations revocations;
  private final Addresses addresses;
  private final AddressLimit limit;

  OAuthRoutes(
      Registrations registrations,
      Tokens tokens,
      Revocations revocations,
      Addresses addresses,
      TimeMeter time) {
    this.registrations = registrations;
    this.tokens = tokens;
    this.revocations = revocations;
    this.addresses = addresses;
    limit = new AddressLimit(REGISTRATIONS_PER_MINUTE, time);
  }

  @Post(REGISTER)
  HttpResponse<byte[]> register(HttpRequest<?> request, @Body @Nullable String body) {
    if (!limit.admits(addresses.of(request))) {
      throw new OAuthError(
          OAuth2Error.TEMPORARILY_UNAVAILABLE.setHTTPStatusCode(429),
          "Too many registrations. Try again in a minute.");
    }
    return Bodies.ok(registrations.register(metadata(body))).status(HttpStatus.CREATED);
  }

  @Post(TOKEN)
  HttpResponse<byte[]> token(HttpRequest<?> request, @Body @Nullable String body) {
    Parameters form = Parameters.parse(requireNonNullElse(body, ""));
    return Bodies.ok(tokens.issue(client(request, form), form));
  }

  @Post(REVOKE)
  HttpResponse<byte[]> revoke(HttpRequest<?> request, @Body @Nullable String body) {
    Parameters form = Parameters.parse(requireNonNullElse(body, ""));
    revocations.revoke(client(request, form), form.require("token"));
    return Bodies.ok(Json.object());
  }

  @Error(OAuthError.class)
  HttpResponse<byte[]> refuse(OAuthError refusal) {
    ErrorObject error = refusal.error();
    MutableHttpResponse<byte[]> response =
        Bodies.ok(
            Json.object()
                .put("error", error.getCode())
                .put("error_description", error.getDescription()));
    return error.equals(OAuth2Error.INVALID_CLIENT)
        ? response.status(401).header("WWW-Authenticate", "Basic realm=\"Toolgate\"")
        : response.status(Math.max(400, error.getHTTPStatusCode()));
  }

  private String client(HttpRequest<?> request, Parameters form) {
    String header = request.getHeaders().getAuthorization().orElse("");
    if (!header.regionMatches(true, 0, "Basic ", 0, "Basic ".length())) {
      return registrations.authenticate(form.require("client_id"), form.get("client_secret"));
    }
    try {
      ClientSecretBasic basic = ClientSecretBasic.parse(header);
      return registrations.authenticate(
          basic.getClientID().getValue(), basic.getClientSecret().getValue());
    } catch (ParseException e) {
      throw new OAuthError(OAuth2Error.INVALID_CLIENT, "The Authorization header is malformed.");
    }
  }

  private static JsonNode metadata(@Nullable String text) {
    byte[] body = requireNonNullElse(text, "").getBytes(UTF_8);
    if (body.length > OAuthClient.LARGEST) {
      throw new OAuthError(INVALID_CLIENT_METADATA, "Expected a JSON object of at most 16 KiB.");
    }
    try {
      return Json.readRequest(body, 0, body.length);
    } catch (BadJson e) {
      throw new OAuthError(INVALID_CLIENT_METADATA, String.valueOf(e.getMessage()));
    }
  }
}
