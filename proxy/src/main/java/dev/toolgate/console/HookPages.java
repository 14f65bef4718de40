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
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Approval hooks. */
@SignedIn
@Controller(consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class HookPages {
  private final Pages pages;
  private final Hooks hooks;

  HookPages(Pages pages, Hooks hooks) {
    this.pages = pages;
    this.hooks = hooks;
  }

  @Get("/hooks")
  HttpResponse<String> page(Actor actor) {
    return pages.of("hook/list").with("hooks", hooks.list(actor)).showTo(actor);
  }

  @Get("/forms/hook")
  HttpResponse<String> form(Actor actor, @QueryValue @Nullable String name) {
    Hooks.requireAdmin(actor);
    return pages
        .of("hook/form")
        .with("name", name)
        .with("text", name == null ? null : EntryText.of(hooks.get(actor, name).entry()))
        .show();
  }

  @Post("/forms/hook")
  HttpResponse<?> save(Actor actor, @Body @Nullable String body) {
    Form form = Form.of(body);
    Set<String> taken =
        hooks.list(actor).stream()
            .filter(hook -> hook.entry() != null)
            .map(Hooks.View::name)
            .collect(Collectors.toSet());
    hooks.put(actor, form.name(taken), EntryText.read(form.exact("entry")));
    return HttpResponse.noContent();
  }
}
