package dev.toolgate.console;

import dev.toolgate.actor.Actor;
import dev.toolgate.hooks.Hooks;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** Approval hooks. */
@SignedIn
@Controller(consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class HookPages {
  private final Pages pages;
  private final EntryForms forms;
  private final Hooks hooks;

  HookPages(Pages pages, EntryForms forms, Hooks hooks) {
    this.pages = pages;
    this.forms = forms;
    this.hooks = hooks;
  }

  @Get("/hooks")
  HttpResponse<String> page(Actor actor) {
    return pages.of("hook/list").with("hooks", hooks.list(actor)).showTo(actor);
  }

  @Get("/forms/hook")
  HttpResponse<String> form(Actor actor, @QueryValue @Nullable String name) {
    Hooks.requireAdmin(actor);
    return pages.of("hook/form").with("editing", forms.open(actor, hooks, name)).show();
  }

  @Post("/forms/hook")
  HttpResponse<?> save(Actor actor, @Body @Nullable String body) {
    Hooks.requireAdmin(actor);
    Form form = Form.of(body);
    return forms.save(
        actor,
        hooks,
        form,
        (name, expected) -> {
          hooks.put(actor, name, EntryForms.entry(form), expected);
          return HttpResponse.noContent();
        });
  }
}
