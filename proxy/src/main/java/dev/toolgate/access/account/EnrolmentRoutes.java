package dev.toolgate.access.account;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.ApiFilter;
import dev.toolgate.api.Bodies;
import dev.toolgate.json.Json;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** Uses a one-time link from a terminal. The link's secret is the bearer token. */
@Controller(ApiFilter.BY_LINK)
@ExecuteOn(TaskExecutors.BLOCKING)
final class EnrolmentRoutes {
  private final Enrolment enrolment;

  EnrolmentRoutes(Enrolment enrolment) {
    this.enrolment = enrolment;
  }

  @Get
  HttpResponse<byte[]> offer(HttpRequest<?> request) {
    String secret = ApiFilter.bearer(request);
    return Bodies.ok(
        AccountBodies.offer(enrolment.link(secret).user(), enrolment.authenticatorOffer(secret)));
  }

  @Post(consumes = "*/*")
  HttpResponse<byte[]> enrol(HttpRequest<?> request, @Body @Nullable String json) {
    String secret = ApiFilter.bearer(request);
    String user = enrolment.link(secret).user();
    ObjectNode body = Bodies.object(json, "ticket", "newCode");
    String token =
        enrolment.withToken(
            secret, AccountBodies.text(body, "ticket"), AccountBodies.text(body, "newCode"));
    return Bodies.ok(Json.object().put("user", user).put("token", token));
  }
}
