package dev.toolgate.approval;

import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import dev.toolgate.json.Json;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** The API for allowances and demotions. */
@Controller("/api/v1")
@ExecuteOn(TaskExecutors.BLOCKING)
final class AllowanceRoutes {
  private final Allowances allowances;
  private final Escalations escalations;

  AllowanceRoutes(Allowances allowances, Escalations escalations) {
    this.allowances = allowances;
    this.escalations = escalations;
  }

  @Get("/allowances")
  HttpResponse<byte[]> list(
      Actor actor, @QueryValue @Nullable String limit, @QueryValue @Nullable String cursor) {
    return Bodies.ok(Page.of(allowances.list(actor), limit, cursor).toJson(Allowance::toJson));
  }

  @Delete("/allowances/{id}")
  HttpResponse<?> revoke(Actor actor, String id) {
    allowances.revoke(actor, id);
    return HttpResponse.noContent();
  }

  @Get("/escalations")
  HttpResponse<byte[]> escalations(
      Actor actor, @QueryValue @Nullable String limit, @QueryValue @Nullable String cursor) {
    return Bodies.ok(
        Page.of(escalations.list(actor), limit, cursor)
            .toJson(
                moved ->
                    Json.object()
                        .put("connection", moved.connection().name())
                        .put("level", moved.trust().level().toString())
                        .put("failures", moved.trust().failures())
                        .put("successes", moved.trust().successes())));
  }

  @Delete("/escalations/{connection}")
  HttpResponse<?> reset(Actor actor, String connection) {
    escalations.reset(actor, connection);
    return HttpResponse.noContent();
  }
}
