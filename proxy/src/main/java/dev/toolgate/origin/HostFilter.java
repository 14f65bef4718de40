package dev.toolgate.origin;

import dev.toolgate.problem.Problem;
import io.micronaut.core.annotation.Order;
import io.micronaut.core.order.Ordered;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import org.jspecify.annotations.Nullable;

/** Applies the {@link HostCheck} to every route but {@code /health}, before anything else. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(Ordered.HIGHEST_PRECEDENCE)
final class HostFilter {
  private final HostCheck check;

  HostFilter(HostCheck check) {
    this.check = check;
  }

  @RequestFilter
  @Nullable HttpResponse<?> filter(HttpRequest<?> request) {
    if (request.getPath().equals("/health")
        || check.allows(request.getHeaders().get("Host"), request.getHeaders().get("Origin"))) {
      return null;
    }
    return Problem.forbidden(
            "The Host or Origin is foreign. If it is this gateway's, set publicUrl.")
        .response();
  }
}
