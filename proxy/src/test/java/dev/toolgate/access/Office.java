package dev.toolgate.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.account.Enrolment;
import dev.toolgate.access.admin.Users;
import dev.toolgate.access.credential.Totp;
import dev.toolgate.actor.Actor;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** One gateway for most of the access tests, each of which makes users of its own. */
public final class Office {
  /** RFC 6238's example key. */
  public static final String TOTP = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

  public static final FakeUpstream UPSTREAM = new FakeUpstream();
  public static final TestGateway GATEWAY =
      TestGateway.start(
          """
          mcpServers:
            up: %1$s
            vault: %1$s
          redirectSchemes: [Warp]
          roles:
            people: [users.manage]
            auditor: [audit.read]
          users:
            boss: {role: owner, token: ${TOKEN_boss}, totpSecret: %2$s}
            admin: {role: admin, token: ${TOKEN_admin}}
            hr: {role: people, token: ${TOKEN_hr}}
            dev: {role: member, token: ${TOKEN_dev}}
            keeper: {role: member, token: ${TOKEN_keeper}}
            visitor: {role: guest, token: ${TOKEN_visitor}}
          groups:
            keepers: {members: [keeper], servers: [vault]}
          policies:
            shared: {mode: auto, offeredTo: [dev, hr, keeper], deny: [/srv/hidden-plans]}
          connections:
            laptop: {user: dev, policy: full, token: ${TOKEN_laptop}}
            narrow: {user: keeper, policy: full, token: ${TOKEN_narrow}, servers: [vault], scopes: [read]}
            visiting: {user: visitor, policy: full, token: ${TOKEN_visiting}}
          """
              .formatted(UPSTREAM.entry(), TOTP));

  private static final AtomicInteger NAMES = new AtomicInteger();

  static {
    Scratch.beforeDeletion(GATEWAY::close);
  }

  public static <T> T bean(Class<T> type) {
    return GATEWAY.bean(type);
  }

  public static String name(String stem) {
    return stem + NAMES.incrementAndGet();
  }

  public static Actor actor(String name) {
    return bean(People.class).find(name);
  }

  /** A stored user whose token is {@link TestGateway#token}, and who has no factor. */
  public static String user(String role) {
    String name = name("user");
    ok(
        "PUT",
        "/users/" + name,
        "{'role': '%s', 'token': '%s'}".formatted(role, TestGateway.token(name)),
        "boss");
    return name;
  }

  /** The same, with {@link #TOTP} as their authenticator. */
  public static String userWithCodes(String role) {
    String name = user(role);
    ok("PUT", "/users/" + name, "{'role': '%s', 'totpSecret': '%s'}".formatted(role, TOTP), "boss");
    return name;
  }

  /** The secret of a new link for the user. */
  public static String link(String user) {
    return bean(Users.class).link(actor("boss"), user).secret();
  }

  public static ConsoleSessions.Opened enrol(String user, SoftPasskey passkey) {
    String link = link(user);
    Enrolment enrolment = bean(Enrolment.class);
    return enrolment.withPasskey(link, "Phone", passkey.create(enrolment.passkeyOptions(link)));
  }

  /** Moves on to a time whose code has not been used, and returns that. */
  public static String nextCode(String secret) {
    GATEWAY.clock().advance(Duration.ofSeconds(30));
    return Totp.code(secret, GATEWAY.clock().instant());
  }

  /** The body is JSON with single quotes, or null. */
  public static Http.Response api(String method, String route, String body, String user) {
    return GATEWAY.api(method, route, body == null ? null : body.replace('\'', '"'), user);
  }

  public static int status(String method, String route, String body, String user) {
    return api(method, route, body, user).status();
  }

  public static JsonNode ok(String method, String route, String body, String user) {
    Http.Response response = api(method, route, body, user);
    assertThat(response.status()).as(response.text()).isBetween(200, 204);
    return response.text().isEmpty() ? Json.object() : response.json();
  }

  public static int statusOfMe(String header, String value) {
    return Http.send("GET", GATEWAY.url() + "/api/v1/me", null, header, value).status();
  }

  public static int statusOfMe(ConsoleSessions.Opened session) {
    return Http.send("GET", GATEWAY.url() + "/api/v1/me", null, TestGateway.headers(session))
        .status();
  }

  /** The connection that a request with this token would be served as. */
  public static Connection connection(String token) {
    return bean(Connections.class).lookUp(token).block();
  }

  public static Problem refusal(ThrowingCallable call) {
    Problem problem = catchThrowableOfType(Problem.class, call);
    assertThat(problem).as("a refusal").isNotNull();
    return problem;
  }
}
