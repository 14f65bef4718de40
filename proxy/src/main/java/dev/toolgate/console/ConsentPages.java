package dev.toolgate.console;

import static java.util.Objects.requireNonNullElse;

import dev.toolgate.access.oauth.ConsentStep;
import dev.toolgate.access.oauth.Consents;
import dev.toolgate.actor.Actor;
import dev.toolgate.policy.model.ToolKind;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The page on which a person lets an OAuth client in, or does not. */
@SignedIn
@Controller(value = Consents.PATH, consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class ConsentPages {
  private final Pages pages;
  private final Consents consents;

  ConsentPages(Pages pages, Consents consents) {
    this.pages = pages;
    this.consents = consents;
  }

  @Get
  HttpResponse<?> page(Actor actor, HttpRequest<?> request) {
    ConsentStep review =
        consents.review(actor, requireNonNullElse(request.getUri().getRawQuery(), ""));
    return review instanceof ConsentStep.Refused refused
        ? Pages.goTo(refused.redirect().toString())
        : pages.of("account/consent").with("ask", review).showTo(actor);
  }

  @Post
  HttpResponse<byte[]> answer(Actor actor, @Body @Nullable String body) {
    Form form = Form.of(body);
    String ticket = form.text("ticket");
    if (!form.text("answer").equals("allow")) {
      return Pages.goTo(consents.deny(actor, ticket).toString());
    }
    Set<ToolKind> scopes = EnumSet.allOf(ToolKind.class);
    scopes.removeIf(kind -> !form.all("scopes").contains(kind.toString()));
    List<String> servers = form.has("all-servers") ? null : form.all("servers");
    return Pages.goTo(
        consents.allow(actor, ticket, form.text("policy"), scopes, servers).toString());
  }
}
