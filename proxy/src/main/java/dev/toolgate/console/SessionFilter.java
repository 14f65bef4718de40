package dev.toolgate.console;

import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.actor.Actor;
import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.micronaut.web.router.RouteAttributes;
import org.jspecify.annotations.Nullable;

/** Finds out who is behind a request to a {@link SignedIn} controller, or answers 401. */
@SignedIn
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
final class SessionFilter {
  private final ConsoleSessions sessions;

  SessionFilter(ConsoleSessions sessions) {
    this.sessions = sessions;
  }

  @RequestFilter
  @ExecuteOn(TaskExecutors.BLOCKING)
  @Nullable HttpResponse<?> authenticate(HttpRequest<?> request) {
    // Micronaut also runs this when no route matches, which is a 404 or 405 whoever asks.
    if (RouteAttributes.getRouteMatch(request).isEmpty()) {
      return null;
    }
    try {
      request.setAttribute(
          Actor.ATTRIBUTE, sessions.authenticate(request, "You are signed out. Sign in again."));
      return null;
    } catch (Problem problem) {
      return problem.response();
    }
  }
}
