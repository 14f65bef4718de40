package dev.toolgate.access.account;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Proof;
import dev.toolgate.access.account.OwnAccount.Credentials;
import dev.toolgate.access.credential.Passkey;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.json.Json;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Put;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** The caller's own account. Passkeys are made only in the console, which is their origin. */
@Controller(value = "/api/v1/me", consumes = "*/*")
@ExecuteOn(TaskExecutors.BLOCKING)
final class MeRoutes {
  private final OwnAccount account;

  MeRoutes(OwnAccount account) {
    this.account = account;
  }

  @Get
  HttpResponse<byte[]> show(Actor actor) {
    Credentials has = account.credentials(actor);
    ObjectNode json = Json.object().put("name", actor.name()).put("role", actor.role());
    json.set(
        "permissions",
        Json.array(actor.permissions().stream().sorted().map(Object::toString).toList()));
    json.put("authenticator", has.authenticator()).put("password", has.password());
    ArrayNode passkeys = json.putArray("passkeys");
    for (Passkey passkey : has.passkeys()) {
      passkeys
          .addObject()
          .put("id", passkey.id())
          .put("label", passkey.label())
          .put("createdAt", passkey.createdAt().toString());
    }
    return Bodies.ok(json);
  }

  @Post("/token")
  HttpResponse<byte[]> newToken(Actor actor, @Body @Nullable String json) {
    String token = account.newToken(actor, Proof.in(Bodies.object(json, "code")));
    return Bodies.ok(Json.object().put("token", token));
  }

  @Delete("/token")
  HttpResponse<byte[]> revokeToken(Actor actor) {
    account.revokeToken(actor);
    return HttpResponse.noContent();
  }

  @Post("/authenticator")
  HttpResponse<byte[]> offer(Actor actor) {
    return Bodies.ok(AccountBodies.offer(actor.name(), account.authenticatorOffer(actor)));
  }

  @Put("/authenticator")
  HttpResponse<byte[]> setAuthenticator(Actor actor, @Body @Nullable String json) {
    ObjectNode body = Bodies.object(json, "code", "ticket", "newCode");
    account.setAuthenticator(
        actor,
        Proof.in(body),
        AccountBodies.text(body, "ticket"),
        AccountBodies.text(body, "newCode"));
    return show(actor);
  }

  @Put("/password")
  HttpResponse<byte[]> setPassword(Actor actor, @Body @Nullable String json) {
    ObjectNode body = Bodies.object(json, "code", "password");
    account.setPassword(actor, Proof.in(body), AccountBodies.text(body, "password"));
    return show(actor);
  }
}
