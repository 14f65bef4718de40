package dev.toolgate.access.account;

import static com.google.common.base.Strings.nullToEmpty;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Proof;
import dev.toolgate.access.account.OwnAccount.Credentials;
import dev.toolgate.access.credential.NewToken;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Put;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The caller's own account. Passkeys are made only in the console, which is their origin. */
@Controller(value = "/api/v1/me", consumes = "*/*")
@ExecuteOn(TaskExecutors.BLOCKING)
final class MeRoutes {
  record Me(
      String name,
      String role,
      List<String> permissions,
      boolean authenticator,
      boolean password,
      List<OwnPasskey> passkeys) {}

  record OwnPasskey(String id, String label, Instant createdAt) {}

  record TokenRequest(@Nullable JsonNode code) {}

  record AuthenticatorRequest(
      @Nullable JsonNode code, @Nullable String ticket, @Nullable String newCode) {}

  record PasswordRequest(@Nullable JsonNode code, @Nullable String password) {
    @Override
    public String toString() {
      return "a new password";
    }
  }

  private final OwnAccount account;

  MeRoutes(OwnAccount account) {
    this.account = account;
  }

  @Get
  HttpResponse<byte[]> show(Actor actor) {
    Credentials has = account.credentials(actor);
    return Bodies.ok(
        new Me(
            actor.name(),
            actor.role(),
            actor.permissions().stream().sorted().map(Object::toString).toList(),
            has.authenticator(),
            has.password(),
            has.passkeys().stream()
                .map(key -> new OwnPasskey(key.id(), key.label(), key.createdAt()))
                .toList()));
  }

  @Post("/token")
  HttpResponse<byte[]> newToken(Actor actor, @Body @Nullable TokenRequest body) {
    return Bodies.ok(
        new NewToken(account.newToken(actor, body == null ? Proof.NONE : proof(body.code()))));
  }

  @Delete("/token")
  HttpResponse<byte[]> revokeToken(Actor actor) {
    account.revokeToken(actor);
    return HttpResponse.noContent();
  }

  @Post("/authenticator")
  HttpResponse<byte[]> offer(Actor actor) {
    return Bodies.ok(new OfferReply(actor.name(), account.authenticatorOffer(actor)));
  }

  @Put("/authenticator")
  HttpResponse<byte[]> setAuthenticator(Actor actor, @Body AuthenticatorRequest body) {
    account.setAuthenticator(
        actor, proof(body.code()), nullToEmpty(body.ticket()), nullToEmpty(body.newCode()));
    return show(actor);
  }

  @Put("/password")
  HttpResponse<byte[]> setPassword(Actor actor, @Body PasswordRequest body) {
    account.setPassword(actor, proof(body.code()), nullToEmpty(body.password()));
    return show(actor);
  }

  private static Proof proof(@Nullable JsonNode code) {
    return Proof.of(code, null);
  }
}
