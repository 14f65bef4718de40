package dev.toolgate.access;

import dev.toolgate.access.credential.Accounts;
import dev.toolgate.actor.Actor;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.origin.Urls;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.store.Database;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.cookie.Cookie;
import io.micronaut.http.cookie.SameSite;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The console's sessions. Methods block unless they say otherwise.
 *
 * <p>Signing in or enrolling gives an {@link Opened}: set its cookie, and have the page's script
 * keep its CSRF token in {@code localStorage}. It sends that in the header {@value #CSRF_HEADER}.
 *
 * <p>The CSRF token is handed out once and is in no later page. Browsers send a cookie to every
 * port of its host, so any server on localhost that the user opens, an agent's included, sees the
 * cookie; {@code localStorage} is kept per port, so that server lacks the token, without which the
 * cookie neither reads nor changes anything.
 */
@Singleton
public final class ConsoleSessions {
  public static final String CSRF_HEADER = "Toolgate-Csrf";
  private static final Duration LIFE = Duration.ofDays(7);

  private record Session(String user, String csrfHash) {}

  /** A new session's two secrets, which only their hashes outlive. */
  public record Opened(String user, Cookie cookie, String csrf) {
    @Override
    public String toString() {
      return "a session of " + user;
    }
  }

  private final Database database;
  private final Accounts accounts;
  private final People people;
  private final Settings settings;
  private final Clock clock;

  public ConsoleSessions(
      Database database, Accounts accounts, People people, Settings settings, Clock clock) {
    this.database = database;
    this.accounts = accounts;
    this.people = people;
    this.settings = settings;
    this.clock = clock;
  }

  /** The caller has made sure that this is the user. */
  public Opened open(String user) {
    String secret = Hashes.randomToken();
    String csrf = Hashes.randomToken();
    long now = clock.millis();
    database.update(
        handle -> {
          accounts.ensure(user);
          handle.execute("DELETE FROM console_sessions WHERE expires_at <= ?", now);
          handle.execute(
              "INSERT INTO console_sessions (hash, account, csrf_hash, expires_at) VALUES (?, ?, ?, ?)",
              Hashes.sha256Hex(secret),
              user,
              Hashes.sha256Hex(csrf),
              now + LIFE.toMillis());
        });
    return new Opened(user, cookie(secret, LIFE), csrf);
  }

  /**
   * The person behind a request, which needs both the cookie and the session's CSRF token.
   *
   * @throws Problem 401, with the given detail if there is no session
   */
  public Actor authenticate(HttpRequest<?> request, String signedOut) {
    Session session = find(request);
    Actor actor = session == null ? null : people.find(session.user());
    if (session == null || actor == null) {
      throw new Problem(401, signedOut);
    }
    String token = request.getHeaders().get(CSRF_HEADER);
    if (token == null || !Hashes.sha256Hex(token).equals(session.csrfHash())) {
      throw new Problem(401, "The request lacks this session's CSRF token. Sign in again.");
    }
    return actor;
  }

  /**
   * Whether the request has the cookie and no token, as when a browser opens a page. Never blocks.
   */
  public boolean lacksToken(HttpRequest<?> request) {
    return request.getCookies().contains(name()) && !request.getHeaders().contains(CSRF_HEADER);
  }

  /** Null with no cookie, and after sign-out or expiry. */
  private @Nullable Session find(HttpRequest<?> request) {
    return database
        .read(
            handle ->
                handle
                    .select(
                        "SELECT account, csrf_hash FROM console_sessions WHERE hash = ? AND expires_at > ?",
                        hash(request),
                        clock.millis())
                    .map((row, context) -> new Session(row.getString(1), row.getString(2)))
                    .findFirst())
        .orElse(null);
  }

  /**
   * The id of the session by which a request was authenticated; null if a token did that. Never
   * blocks.
   */
  public @Nullable String id(HttpRequest<?> request) {
    return request.getHeaders().getAuthorization().isPresent() ? null : hash(request);
  }

  /** Notes that the session, if there is one, has just approved with a second factor. */
  public void proved(@Nullable String id) {
    if (id != null) {
      database.update(
          handle ->
              handle.execute(
                  "UPDATE console_sessions SET proved_at = ? WHERE hash = ?", clock.millis(), id));
    }
  }

  /** How long ago the session last did so. */
  public Optional<Duration> sinceProof(@Nullable String id) {
    long now = clock.millis();
    return id == null
        ? Optional.empty()
        : database.read(
            handle ->
                handle
                    .select(
                        "SELECT proved_at FROM console_sessions WHERE hash = ? AND proved_at <= ?",
                        id,
                        now)
                    .mapTo(Long.class)
                    .findFirst()
                    .map(at -> Duration.ofMillis(now - at)));
  }

  /** Ends the request's session, and returns the cookie that clears the browser's. */
  public Cookie signOut(HttpRequest<?> request) {
    database.update(
        handle -> handle.execute("DELETE FROM console_sessions WHERE hash = ?", hash(request)));
    return cookie("", Duration.ZERO);
  }

  /** Signs the user out everywhere. */
  public void endAll(String user) {
    database.update(
        handle -> handle.execute("DELETE FROM console_sessions WHERE account = ?", user));
  }

  private String hash(HttpRequest<?> request) {
    return request
        .getCookies()
        .findCookie(name())
        .map(Cookie::getValue)
        .map(Hashes::sha256Hex)
        .orElse("");
  }

  // Lax, because OAuth clients and notices send the user here from elsewhere.
  private Cookie cookie(String value, Duration life) {
    return Cookie.of(name(), value)
        .path("/")
        .httpOnly(true)
        .secure(Urls.secure(settings.current().publicUrl()))
        .sameSite(SameSite.Lax)
        .maxAge(life);
  }

  // The port keeps two gateways on one host from signing each other out.
  private String name() {
    URI url = settings.current().publicUrl();
    return (Urls.secure(url) ? "__Host-" : "")
        + "toolgate"
        + (url.getPort() < 0 ? "" : "-" + url.getPort());
  }
}
