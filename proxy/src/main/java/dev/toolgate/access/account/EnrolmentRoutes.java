package dev.toolgate.access.account;

import static com.google.common.base.Strings.nullToEmpty;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.toolgate.access.ApiFilter;
import dev.toolgate.access.credential.NewToken;
import dev.toolgate.api.Bodies;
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
  record EnrolRequest(@Nullable String ticket, @Nullable String newCode) {}

  record Enrolled(String user, @JsonUnwrapped NewToken issued) {}

  private final Enrolment enrolment;

  EnrolmentRoutes(Enrolment enrolment) {
    this.enrolment = enrolment;
  }

  @Get
  HttpResponse<byte[]> offer(HttpRequest<?> request) {
    String secret = ApiFilter.bearer(request);
    return Bodies.ok(
        new OfferReply(enrolment.link(secret).user(), enrolment.authenticatorOffer(secret)));
  }

  @Post(consumes = "*/*")
  HttpResponse<byte[]> enrol(HttpRequest<?> request, @Body @Nullable EnrolRequest body) {
    String secret = ApiFilter.bearer(request);
    String user = enrolment.link(secret).user();
    String token =
        body == null
            ? enrolment.withToken(secret, "", "")
            : enrolment.withToken(secret, nullToEmpty(body.ticket()), nullToEmpty(body.newCode()));
    return Bodies.ok(new Enrolled(user, new NewToken(token)));
  }
}
