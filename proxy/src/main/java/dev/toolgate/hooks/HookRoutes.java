package dev.toolgate.hooks;

import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Put;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** The routes of {@link Hooks}. */
@Controller("/api/v1/hooks")
@Consumes(MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class HookRoutes {
  private final Hooks hooks;

  HookRoutes(Hooks hooks) {
    this.hooks = hooks;
  }

  @Get
  HttpResponse<byte[]> list(
      Actor actor, @QueryValue @Nullable String limit, @QueryValue @Nullable String cursor) {
    return Bodies.ok(Page.of(hooks.list(actor), limit, cursor).toJson(Hooks.View::toJson));
  }

  @Get("/{name}")
  HttpResponse<byte[]> get(Actor actor, String name) {
    return Bodies.ok(hooks.get(actor, name).toJson());
  }

  @Put("/{name}")
  HttpResponse<byte[]> put(Actor actor, String name, @Body @Nullable String body) {
    return Bodies.ok(hooks.put(actor, name, Bodies.object(body)).toJson());
  }

  @Delete("/{name}")
  HttpResponse<byte[]> delete(Actor actor, String name) {
    hooks.delete(actor, name);
    return HttpResponse.noContent();
  }

  @Post("/{name}/test")
  HttpResponse<byte[]> test(Actor actor, String name) {
    hooks.test(actor, name);
    return HttpResponse.noContent();
  }
}
