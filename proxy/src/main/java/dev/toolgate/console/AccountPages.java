package dev.toolgate.console;

import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.account.OwnAccount;
import dev.toolgate.access.account.SignIn;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.json.Json;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** A person's own factors, API token and session. */
@SignedIn
@Controller(value = "/account", consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class AccountPages {
  private final Pages pages;
  private final OwnAccount account;
  private final SignIn signIn;
  private final ConsoleSessions sessions;

  AccountPages(Pages pages, OwnAccount account, SignIn signIn, ConsoleSessions sessions) {
    this.pages = pages;
    this.account = account;
    this.signIn = signIn;
    this.sessions = sessions;
  }

  @Get
  HttpResponse<String> page(Actor actor) {
    return pages
        .of("account/page")
        .with("has", account.credentials(actor))
        .with("passkeys", signIn.passkeysAvailable())
        .showTo(actor);
  }

  @Get("/proof-options")
  HttpResponse<byte[]> proofOptions(Actor actor) {
    return Bodies.ok(account.proofOptions(actor));
  }

  @Get("/passkey-options")
  HttpResponse<byte[]> passkeyOptions(Actor actor) {
    return Bodies.ok(account.passkeyOptions(actor));
  }

  @Post("/passkeys")
  HttpResponse<?> addPasskey(Actor actor, @Body @Nullable String body) {
    Form form = Form.of(body);
    account.addPasskey(actor, form.proof(), form.text("label"), form.json("created"));
    return HttpResponse.noContent();
  }

  @Post("/passkeys/remove")
  HttpResponse<?> removePasskey(Actor actor, @Body @Nullable String body) {
    Form form = Form.of(body);
    account.removePasskey(actor, form.proof(), form.text("passkeyId"));
    return HttpResponse.noContent();
  }

  @Get("/authenticator")
  HttpResponse<String> offer(Actor actor) {
    return pages
        .of("account/authenticator")
        .with("offer", account.authenticatorOffer(actor))
        .show();
  }

  @Post("/authenticator")
  HttpResponse<?> setAuthenticator(Actor actor, @Body @Nullable String body) {
    Form form = Form.of(body);
    account.setAuthenticator(actor, form.proof(), form.text("ticket"), form.text("newCode"));
    return HttpResponse.noContent();
  }

  @Post("/authenticator/remove")
  HttpResponse<?> removeAuthenticator(Actor actor, @Body @Nullable String body) {
    account.removeAuthenticator(actor, Form.of(body).proof());
    return HttpResponse.noContent();
  }

  @Post("/password")
  HttpResponse<byte[]> setPassword(Actor actor, @Body @Nullable String body) {
    Form form = Form.of(body);
    account.setPassword(actor, form.proof(), form.exact("password"));
    return SignInPages.enter(sessions.open(actor.name()), "/account");
  }

  @Post("/token")
  HttpResponse<String> newToken(Actor actor, @Body @Nullable String body) {
    return pages
        .of("ui/secret")
        .with("title", "Your API token")
        .with(
            "about",
            "Set it as TOOLGATE_USER_TOKEN for the command line, or send it to the API as a bearer token.")
        .with("secret", account.newToken(actor, Form.of(body).proof()))
        .show();
  }

  @Post("/sign-out")
  HttpResponse<?> signOut(Actor actor, HttpRequest<?> request, @Body @Nullable String body) {
    if (Form.of(body).has("everywhere")) {
      sessions.endAll(actor.name());
    }
    return Bodies.ok(Json.object().put("csrf", "").put("url", "/sign-in"))
        .cookie(sessions.signOut(request));
  }
}
