package dev.toolgate.access.sso;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connections;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.People;
import dev.toolgate.access.Proof;
import dev.toolgate.access.SecondFactor;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.config.SsoConfig;
import dev.toolgate.json.Json;
import dev.toolgate.origin.Urls;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import dev.toolgate.store.Restore;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.IdentityProvider;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.TestGateway;
import dev.toolgate.upstream.Instance;
import dev.toolgate.upstream.supervision.SupervisedUpstreams;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Single sign-on against {@code oidc-provider}, with the gateway's state in PostgreSQL. The
 * browser's test uses SQLite.
 */
class SingleSignOnTest {
  private static final String ECHO = "mcp__up__echo";

  @AutoClose static final IdentityProvider PROVIDER = new IdentityProvider();
  @AutoClose static final FakeUpstream UP = new FakeUpstream();

  @AutoClose
  static final TestGateway GATEWAY =
      TestGateway.start(
          PROVIDER.yaml(
                  "roles: {it: admin, staff: member}, groups: {accounting: finance}, allowedDomains: [Example.com]")
              + """
      mcpServers:
        up: %s
        own: {url: "%s", headers: {X-User: "{{user.name}}"}}
      users:
        boss: {role: owner, token: ${TOKEN_boss}, email: boss@example.com}
        dev: {}
      groups:
        finance: {}
      policies:
        open: {mode: auto, offeredTo: [finance], rules: [{tool: fail, when: "user.name == 'root'", action: allow}]}
        asking: {approval: {approvers: [finance]}}
      """
                  .formatted(UP.entry(), Json.read(UP.entry()).path("url").asText())
              + Postgres.yaml());

  /** A browser that is back from the provider. */
  private record Return(String flow, String query) {
    Http.Response finish() {
      return post("/sign-in/callback", query + "&flow=" + Urls.encode(flow));
    }
  }

  @BeforeAll
  static void register() {
    PROVIDER.register(GATEWAY);
  }

  @AfterEach
  void mend() {
    PROVIDER.fault("");
  }

  private static Http.Response post(String path, String form) {
    return Http.send("POST", GATEWAY.url() + path, form, ConsoleSessions.CSRF_HEADER, "none");
  }

  private static Return visit(String subject, String form) throws Exception {
    Http.Response reply = post("/sign-in/provider", form);
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    URI url = IdentityProvider.signIn(reply.json().path("url").asText(), subject, GATEWAY);
    return new Return(reply.json().path("flow").asText(), url.getRawQuery());
  }

  /** The headers of the new session. */
  private static String[] signIn(String subject) throws Exception {
    Http.Response reply = visit(subject, "").finish();
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return new String[] {
      "Cookie",
      reply.header("Set-Cookie").split(";")[0],
      ConsoleSessions.CSRF_HEADER,
      reply.json().path("csrf").asText()
    };
  }

  private static Http.Response api(String[] session, String method, String route, String body) {
    return Http.send(method, GATEWAY.url() + "/api/v1" + route, body, session);
  }

  private static JsonNode user(String name) {
    return GATEWAY.api("GET", "/users/" + name, null).json();
  }

  /** The provider's clock stays where it is, so the gateway's goes back afterwards. */
  private static void checkAfter(Duration time) {
    GATEWAY.clock().advance(time);
    GATEWAY.bean(SsoChecks.class).run();
    GATEWAY.execute("UPDATE sso_identities SET checked_at = checked_at - ?", time.toMillis());
    GATEWAY.clock().setBack(time);
  }

  private static String connect(String[] session, String name) {
    Http.Response made = api(session, "PUT", "/connections/" + name, "{\"policy\": \"open\"}");
    assertThat(made.status()).as(made.text()).isLessThan(300);
    return made.json().path("token").asText();
  }

  private static boolean works(String token) {
    return GATEWAY.bean(Connections.class).byToken(token) != null;
  }

  @Test
  void aPersonIsKnownByTheirSubjectAndFollowsTheClaims() throws Exception {
    PROVIDER.person("1", "ann@example.com", true, "staff", "accounting", "it");
    assertThat(api(signIn("1"), "GET", "/me", null).json().path("name").asText()).isEqualTo("ann");
    assertThat(user("ann").toString())
        .contains("\"role\":\"admin\"", "[\"finance\"]", "\"sso\":\"active\"");
    PROVIDER.person("1", "married@example.com", true, "staff");
    signIn("1");
    assertThat(user("ann").toString())
        .contains("\"role\":\"member\"", "\"groups\":[]", "married@example.com");
    GATEWAY.audited("admin_change", "set the user ann: role member");
  }

  @ParameterizedTest
  @ValueSource(strings = {"boss", "finance", "root"})
  void anAddressNeverLeadsToWhatANameAlreadyHas(String name) throws Exception {
    PROVIDER.person(name, name + "@example.com", true, "staff");
    assertThat(api(signIn(name), "GET", "/me", null).json().path("name").asText())
        .isEqualTo(name + "-2");
  }

  @ParameterizedTest
  @CsvSource({
    "eve@example.org, true, staff, no verified address",
    "eve@example.com, false, staff, no verified address",
    "eve@evil-example.com, true, it, no verified address",
    "eve@example.com, true, other, in no group"
  })
  void strangersAreRefusedAndLeaveNoUser(String email, boolean verified, String group, String why)
      throws Exception {
    PROVIDER.person("eve", email, verified, group);
    assertThat(visit("eve", "").finish().text()).contains(why);
    assertThat(GATEWAY.api("GET", "/users/eve", null).status()).isEqualTo(404);
  }

  @Test
  void anAnswerWorksOnceInTheBrowserThatAskedAndOnlyIfItIsSigned() throws Exception {
    PROVIDER.person("2", "bob@example.com", true, "staff");
    Return own = visit("2", "next=//example.org");
    Return other = visit("2", "");
    assertThat(
            Stream.of("", other.flow())
                .map(flow -> new Return(flow, own.query()).finish().status()))
        .containsOnly(403);
    assertThat(own.finish().json().path("url").asText()).isEqualTo("/");
    assertThat(own.finish().status()).isEqualTo(403);
    PROVIDER.fault("forged");
    assertThat(other.finish().text()).contains("ID token is not valid");
    assertThat(visit("nobody", "").finish().text()).contains("access_denied No such person");
    assertThat(user("bob").path("role").asText()).isEqualTo("member");
  }

  @Test
  void whomTheProviderDropsLosesSessionsAndConnections() throws Exception {
    PROVIDER.person("3", "cy@example.com", true, "staff", "accounting");
    String[] session = signIn("3");
    String token = connect(session, "cys");
    PROVIDER.person("3", "cy@example.com", true, "it");
    checkAfter(Duration.ofMinutes(10));
    assertThat(user("cy").path("role").asText()).isEqualTo("admin");
    checkAfter(Duration.ofMinutes(10));
    assertThat(works(token)).as("the rotated refresh token was kept").isTrue();
    PROVIDER.remove("3");
    checkAfter(Duration.ofMinutes(10));
    assertThat(api(session, "GET", "/me", null).status()).isEqualTo(401);
    assertThat(user("cy").path("sso").asText()).isEqualTo("lapsed");
    PROVIDER.person("3", "cy@example.com", true, "it");
    assertThat(api(signIn("3"), "GET", "/me", null).json().path("name").asText()).isEqualTo("cy");
    assertThat(works(token)).isFalse();
  }

  @Test
  void whomTheProviderDropsLosesTheirInstances() throws Exception {
    PROVIDER.person("8", "hal@example.com", true, "staff");
    signIn("8");
    SupervisedUpstreams upstreams = GATEWAY.bean(SupervisedUpstreams.class);
    upstreams.start(new Instance("own", "hal", Map.of("user.name", "hal"), null)).block();
    assertThat(upstreams.instances("own")).hasSize(1);
    PROVIDER.remove("8");
    checkAfter(Duration.ofMinutes(10));
    await().until(() -> upstreams.instances("own").isEmpty());
  }

  @Test
  void aRestoredTokenThatWasReplacedSinceSuspendsAndDeletesNothing() throws Exception {
    PROVIDER.person("9", "ida@example.com", true, "staff", "accounting");
    PROVIDER.person("10", "jo@example.com", true, "staff", "accounting");
    String replaced = connect(signIn("9"), "idas");
    String current = connect(signIn("10"), "jos");
    Database database = GATEWAY.bean(Database.class);
    String backedUp =
        GATEWAY.selectOne(
            String.class, "SELECT sealed_refresh FROM sso_identities WHERE account = 'ida'");
    checkAfter(Duration.ofMinutes(10));
    database.update(
        handle -> {
          handle.execute(
              "UPDATE sso_identities SET sealed_refresh = ? WHERE account = 'ida'", backedUp);
          handle
              .createScript(DataFile.text(Restore.class, "after-restore.sql"))
              .executeAsSeparateStatements();
        });
    checkAfter(Duration.ZERO);
    assertThat(works(current)).isTrue();
    assertThat(works(replaced)).isFalse();
    signIn("9");
    assertThat(works(replaced)).isTrue();
  }

  @Test
  void anOutageSuspendsAfterADayAndDeletesNothing() throws Exception {
    PROVIDER.person("4", "di@example.com", true, "staff", "accounting");
    String token = connect(signIn("4"), "dis");
    PROVIDER.fault("down");
    checkAfter(Duration.ofHours(23));
    assertThat(works(token)).isTrue();
    checkAfter(Duration.ofHours(24));
    assertThat(works(token)).isFalse();
    assertThat(GATEWAY.api("GET", "/me", null).status()).isEqualTo(200);
    PROVIDER.fault("");
    checkAfter(Duration.ofMinutes(10));
    assertThat(works(token)).isTrue();
  }

  @Test
  void anAdminCanDisableButNeitherPromoteNorUnlinkThem() throws Exception {
    PROVIDER.person("5", "ed@example.com", true, "staff");
    signIn("5");
    assertThat(
            Stream.of("owner", "admin")
                .map(
                    role ->
                        GATEWAY.api("PUT", "/users/ed", "{\"role\": \"" + role + "\"}").status()))
        .containsOnly(409);
    assertThat(
            GATEWAY
                .api("PUT", "/users/ed", "{\"disabled\": true, \"sso\": null}")
                .json()
                .path("sso")
                .asText())
        .isEqualTo("active");
    assertThat(visit("5", "").finish().text()).contains("has been disabled");
  }

  @Test
  void aFreshSignInAddsAFirstFactorButApprovesNothing() throws Exception {
    PROVIDER.person("6", "flo@example.com", true, "staff", "accounting");
    PROVIDER.person("7", "gus@example.com", true, "staff");
    String[] session = signIn("6");
    String intent =
        "intent="
            + Urls.encode(
                Http.send("GET", GATEWAY.url() + "/account/proof-options", null, session)
                    .json()
                    .path("signIn")
                    .asText());
    assertThat(visit("7", intent).finish().text()).contains("someone other than flo");
    PROVIDER.fault("stale");
    assertThat(visit("6", intent).finish().text()).contains("auth_time");
    PROVIDER.fault("");
    String proof = visit("6", intent).finish().json().path("signIn").asText();
    String id = GATEWAY.client("asking").pending(ECHO, "{}");
    assertThat(api(session, "POST", "/approvals/" + id + "/approve", "{}").text())
        .contains("Set one up");
    assertThat(
            api(session, "POST", "/approvals/" + id + "/approve", "{\"signIn\": \"" + proof + "\"}")
                .status())
        .isEqualTo(403);
    Actor flo = requireNonNull(GATEWAY.bean(People.class).find("flo"));
    Runnable spend =
        () ->
            GATEWAY
                .bean(SecondFactor.class)
                .verify(flo, Proof.NONE.withSignIn(proof), SecondFactor.CHANGE);
    spend.run();
    assertThatThrownBy(spend::run).isInstanceOf(Problem.class);
  }

  @Test
  void aProvidersOwnClaimsCountWhereItHasThem() {
    Function<String, SsoConfig> at =
        issuer ->
            requireNonNull(
                ConfigFile.parse(
                        "sso: {issuer: '"
                            + issuer
                            + "', clientId: a, allowedDomains: [example.com], groupsClaim: realm.roles, roles: {'*': guest, it: admin}}",
                        Path.of("/toolgate.yaml"),
                        Map.of())
                    .sso());
    SsoClaims consumer =
        new SsoClaims(Json.readObject("{\"email\": \"a@example.com\", \"email_verified\": true}"));
    SsoClaims staff =
        new SsoClaims(
            Json.readObject(
                "{\"email\": \"a@example.com\", \"xms_edov\": true, \"hd\": \"example.com\", \"realm\": {\"roles\": \"it\"}}"));
    for (SsoConfig sso :
        List.of(
            at.apply("https://accounts.google.com"),
            at.apply("https://login.microsoftonline.com/tenant/v2.0"))) {
      assertThat(consumer.refusal(sso)).contains("no verified address");
      assertThat(staff.refusal(sso)).isNull();
      assertThat(Stream.of(consumer, staff).map(claims -> claims.profile(sso).role()))
          .containsExactly("guest", "admin");
    }
  }
}
