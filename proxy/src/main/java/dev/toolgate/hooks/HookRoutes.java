package dev.toolgate.hooks;

import dev.toolgate.access.admin.RegistryRoutes;
import dev.toolgate.actor.Actor;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** The routes of {@link Hooks}. */
@Controller("/api/v1/hooks")
@Consumes(MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class HookRoutes extends RegistryRoutes<HookView> {
  private final Hooks hooks;

  HookRoutes(Hooks hooks) {
    super(hooks);
    this.hooks = hooks;
  }

  @Post("/{name}/test")
  HttpResponse<byte[]> test(Actor actor, String name) {
    hooks.test(actor, name);
    return HttpResponse.noContent();
  }
}
