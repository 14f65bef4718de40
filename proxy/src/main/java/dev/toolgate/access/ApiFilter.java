package dev.toolgate.access;

import dev.toolgate.access.credential.Accounts;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.UserConfig;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** Finds out who calls the API, from a user's token or the console's cookie, or answers 401. */
@ServerFilter("/api/v1/**")
public final class ApiFilter {
  /** The routes whose bearer token is a one-time link's secret, which they check themselves. */
  public static final String BY_LINK = "/api/v1/enrolment";

  private static final String SCHEME = "Bearer ";
  private static final String NO_CREDENTIAL =
      "Send a user's token as Authorization: Bearer, or sign in to the console.";

  private final People people;
  private final Connections connections;
  private final Accounts accounts;
  private final ConsoleSessions sessions;

  ApiFilter(People people, Connections connections, Accounts accounts, ConsoleSessions sessions) {
    this.people = people;
    this.connections = connections;
    this.accounts = accounts;
    this.sessions = sessions;
  }

  @RequestFilter
  @ExecuteOn(TaskExecutors.BLOCKING)
  @Nullable HttpResponse<?> authenticate(HttpRequest<?> request) {
    if (request.getPath().equals(BY_LINK)) {
      return null;
    }
    try {
      boolean hasToken = request.getHeaders().getAuthorization().isPresent();
      request.setAttribute(
          Actor.ATTRIBUTE,
          hasToken ? byToken(bearer(request)) : sessions.authenticate(request, NO_CREDENTIAL));
      return null;
    } catch (Problem problem) {
      return problem.response().header("WWW-Authenticate", SCHEME.strip());
    }
  }

  /** Empty if the request has no bearer token. */
  public static String bearer(HttpRequest<?> request) {
    String header = request.getHeaders().getAuthorization().orElse("");
    boolean bearer = header.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    return bearer ? header.substring(SCHEME.length()).strip() : "";
  }

  public Actor byToken(String token) {
    if (connections.byToken(token) != null) {
      throw new Problem(
          401, "That token is a connection's, which can only call tools. Use a user's token.");
    }
    String user = holder(Hashes.sha256Hex(token));
    Actor actor = user == null ? null : people.find(user);
    if (actor == null) {
      throw new Problem(401, "That is no enabled user's token. Ask an admin for a new one.");
    }
    return actor;
  }

  private @Nullable String holder(String hash) {
    for (UserConfig user : people.rights().config().users().values()) {
      if (hash.equals(user.tokenHash())) {
        return user.name();
      }
    }
    return accounts.byTokenHash(hash);
  }
}
