package dev.toolgate.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.account.Enrolment;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.access.admin.Users;
import dev.toolgate.access.credential.Links;
import dev.toolgate.access.credential.Totp;
import dev.toolgate.access.oauth.ConsentStep;
import dev.toolgate.access.oauth.Consents;
import dev.toolgate.actor.Actor;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.TestGateway;
import java.time.Instant;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two gateways on one PostgreSQL database. */
class AccessReplicasTest {
  private static final String SECRET = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP";
  @AutoClose private static TestGateway one;
  @AutoClose private static TestGateway two;

  @BeforeAll
  static void start() {
    String yaml =
        "publicUrl: https://gate.example\ntrustedProxies: [127.0.0.0/8]\nusers: {}"
            + Postgres.yaml();
    one = TestGateway.start(yaml);
    two = TestGateway.start(yaml);
  }

  @Test
  void whatOneReplicaDoesHoldsOnTheOther() {
    FirstStart.Welcome welcome = one.bean(FirstStart.class).enrol("default");
    assertThat(two.bean(FirstStart.class).enrol("default")).isNull();
    assertThat(two.bean(Connections.class).lookUp(welcome.token()).block().identity())
        .isEqualTo(one.bean(Connections.class).byToken(welcome.token()).identity());
    Actor owner = two.bean(People.class).find(welcome.owner());

    SoftPasskey passkey = new SoftPasskey(0);
    passkey.origin = "https://gate.example";
    String link = Links.secretOf(welcome.setupLink().toString());
    ConsoleSessions.Opened session =
        two.bean(Enrolment.class)
            .withPasskey(link, "", passkey.create(one.bean(Enrolment.class).passkeyOptions(link)));
    assertThat(session.cookie().getName()).startsWith("__Host-");
    assertThat(session.cookie().isSecure()).isTrue();
    Proof signed = passkey.prove(one.bean(SecondFactor.class).passkeyOptions(owner, "call"));
    assertThat(successes(gateway -> gateway.bean(SecondFactor.class).verify(owner, signed, "call")))
        .isOne();

    JsonNode tokens = grant(owner);
    String access = tokens.path("access_token").asText();
    assertThat(one.bean(Connections.class).lookUp(access).block().user()).isEqualTo(owner.name());
    post(two, "revoke", "token=" + access + "&client_id=" + tokens.path("client").asText());
    await().until(() -> one.bean(Connections.class).byToken(access) == null);

    one.bean(Users.class)
        .put(
            owner,
            "second",
            Json.object().put("role", "owner").put("totpSecret", SECRET),
            Precondition.NONE);
    await().until(() -> two.bean(People.class).find("second") != null);
    Actor second = two.bean(People.class).find("second");
    Proof code = new Proof(Totp.code(SECRET, Instant.now()), null);
    assertThat(successes(gateway -> gateway.bean(SecondFactor.class).verify(second, code, "")))
        .isOne();

    assertThat(
            successes(
                gateway ->
                    gateway
                        .bean(Users.class)
                        .delete(
                            gateway == one ? owner : second,
                            gateway == one ? "second" : owner.name(),
                            Precondition.NONE)))
        .as("two owners who delete each other at once")
        .isOne();
  }

  @Test
  void aTrustedProxysClientsAreLimitedApartAndCannotChooseTheirAddress() {
    String url = one.url() + "/oauth/register";
    assertThat(
            IntStream.range(0, 200)
                .anyMatch(
                    n ->
                        Http.send(
                                    "POST",
                                    url,
                                    "{}",
                                    "X-Forwarded-For",
                                    "192.0.2." + n + ", 2001:db8::" + n)
                                .status()
                            == 429))
        .isTrue();
    assertThat(Http.send("POST", url, "{}", "X-Forwarded-For", "198.51.100.1").status())
        .isEqualTo(400);
  }

  /** Registers and consents on one replica, and exchanges the code on the other. */
  private static JsonNode grant(Actor user) {
    String client =
        post(one, "register", "{\"redirect_uris\": [\"https://app.example/\"]}")
            .path("client_id")
            .asText();
    String verifier = "v".repeat(43);
    String challenge =
        Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(Hashes.sha256().digest(verifier.getBytes(UTF_8)));
    Consents consents = one.bean(Consents.class);
    var ask =
        (ConsentStep.Ask)
            consents.review(
                user,
                "response_type=code&code_challenge_method=S256&code_challenge="
                    + challenge
                    + "&client_id="
                    + client);
    String answer = consents.allow(user, ask.ticket(), "full", ask.scopes(), null).getRawQuery();
    ObjectNode tokens =
        post(
            two,
            "token",
            answer
                + "&grant_type=authorization_code&code_verifier="
                + verifier
                + "&client_id="
                + client);
    return tokens.put("client", client);
  }

  private static ObjectNode post(TestGateway gateway, String endpoint, String body) {
    Http.Response reply = Http.send("POST", gateway.url() + "/oauth/" + endpoint, body);
    assertThat(reply.status()).as(reply.text()).isIn(200, 201);
    return (ObjectNode) reply.json();
  }

  private static long successes(Consumer<TestGateway> step) {
    var runs =
        Stream.of(one, two)
            .map(
                gateway ->
                    CompletableFuture.runAsync(
                        () -> step.accept(gateway), task -> new Thread(task).start()))
            .toList();
    return runs.stream().filter(run -> run.handle((done, error) -> error == null).join()).count();
  }
}
