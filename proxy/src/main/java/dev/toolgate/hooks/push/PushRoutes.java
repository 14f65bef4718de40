package dev.toolgate.hooks.push;

import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** Lets a signed-in person's browser subscribe to notifications. */
@Controller("/api/v1/push")
@Consumes(MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class PushRoutes {
  private final PushSubscriptions subscriptions;
  private final Vapid vapid;

  PushRoutes(PushSubscriptions subscriptions, Vapid vapid) {
    this.subscriptions = subscriptions;
    this.vapid = vapid;
  }

  @Get
  HttpResponse<byte[]> key() {
    return Bodies.ok(Json.object().put("publicKey", vapid.publicKey()));
  }

  @Post("/subscriptions")
  HttpResponse<byte[]> subscribe(Actor actor, @Body @Nullable String body) {
    return Bodies.ok(Json.object().put("id", subscriptions.add(actor, Bodies.object(body))));
  }

  @Delete("/subscriptions/{id}")
  HttpResponse<byte[]> unsubscribe(Actor actor, String id) {
    if (!subscriptions.remove(actor.name(), id)) {
      throw Problem.notFound("You have no such subscription.");
    }
    return HttpResponse.noContent();
  }
}
