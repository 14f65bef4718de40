package dev.toolgate.access.account;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.TOTP;
import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.enrol;
import static dev.toolgate.access.Office.link;
import static dev.toolgate.access.Office.nextCode;
import static dev.toolgate.access.Office.refusal;
import static dev.toolgate.access.Office.status;
import static dev.toolgate.access.Office.statusOfMe;
import static dev.toolgate.access.Office.user;
import static dev.toolgate.access.Office.userWithCodes;
import static dev.toolgate.testing.TestGateway.cookie;
import static dev.toolgate.testing.TestGateway.token;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.Proof;
import dev.toolgate.access.SecondFactor;
import dev.toolgate.access.SoftPasskey;
import dev.toolgate.access.credential.AuthenticatorOffer;
import dev.toolgate.access.credential.Throttle;
import dev.toolgate.access.credential.Totp;
import dev.toolgate.store.Database;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestClock;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.cookie.SameSite;
import io.micronaut.http.simple.SimpleHttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SignInTest {
  private static final String PASSWORD = "caf\u00e9 horse battery";

  private final SignIn signIn = bean(SignIn.class);
  private final SoftPasskey passkey = new SoftPasskey(GATEWAY.port());
  private final String user = user("member");

  @Test
  void aPasskeySignsInWithNoNameAndItsAnswerWorksOnce() {
    enrol(user, passkey);
    JsonNode options = signIn.passkeyOptions();
    assertThat(options.has("allowCredentials")).isFalse();
    JsonNode answer = passkey.get(options);
    ConsoleSessions.Opened session = signIn.withPasskey(answer);
    assertThat(session.user()).isEqualTo(user);
    assertThat(session.cookie().isHttpOnly()).isTrue();
    assertThat(session.cookie().getSameSite()).contains(SameSite.Lax);
    assertThat(statusOfMe(session)).isEqualTo(200);
    assertThat(refusal(() -> signIn.withPasskey(answer)).status()).isEqualTo(403);
  }

  @Test
  void aPasswordNeedsItsCodeAndNoRefusalTellsWhichWasWrong() {
    String link = link(user);
    AuthenticatorOffer offer = bean(Enrolment.class).authenticatorOffer(link);
    bean(Enrolment.class).withPassword(link, PASSWORD, offer.ticket(), nextCode(offer.secret()));
    String code = nextCode(offer.secret());

    assertThat(refusal(() -> signIn.withPassword(user, PASSWORD, "", "a")).detail())
        .isEqualTo(refusal(() -> signIn.withPassword(user, "another password", code, "a")).detail())
        .isEqualTo(refusal(() -> signIn.withPassword("nobody", PASSWORD, code, "a")).detail());
    assertThat(signIn.withPassword(user + " ", "cafe\u0301 horse battery", code, "a").user())
        .isEqualTo(user);
  }

  @Test
  void failedSignInsAreThrottledByNameAndByAddressButLeaveApprovingAlone() {
    String coded = userWithCodes("member");
    for (int i = 0; i < 4; i++) {
      bean(Throttle.class).attempt(Throttle.Guess.SIGN_IN, coded);
    }
    assertThat(refusal(() -> signIn.withPassword(coded, "guess", "", "b")).status()).isEqualTo(403);
    for (int i = 0; i < 25; i++) {
      assertThat(refusal(() -> signIn.withPassword(coded, "guess", "", "b")).status())
          .isEqualTo(429);
    }
    assertThat(refusal(() -> signIn.withPassword("other", "guess", "", "b")).detail())
        .contains("this address");
    bean(SecondFactor.class)
        .verify(actor(coded), new Proof(Totp.code(TOTP, GATEWAY.clock().instant()), null), "");
  }

  @Test
  void settingTheClockBackDoesNotProlongTheWaitAfterFailures() {
    TestClock clock = new TestClock();
    Throttle throttle = new Throttle(bean(Database.class), clock);
    for (int i = 0; i < 5; i++) {
      throttle.attempt(Throttle.Guess.CODE, user);
    }
    clock.setBack(Duration.ofHours(5));
    assertThat(refusal(() -> throttle.attempt(Throttle.Guess.CODE, user)).detail())
        .contains("in 30 seconds");
    clock.advance(Duration.ofSeconds(30));
    throttle.attempt(Throttle.Guess.CODE, user);
  }

  @Test
  void aCookieChangesNothingWithoutItsOwnCsrfToken() {
    ConsoleSessions.Opened session = bean(ConsoleSessions.class).open(user);
    String others = bean(ConsoleSessions.class).open(user).csrf();
    String url = GATEWAY.url() + "/api/v1/me/token";
    assertThat(Http.send("DELETE", url, null, "Cookie", cookie(session)).status()).isEqualTo(401);
    Function<String, Http.Response> withToken =
        csrf ->
            Http.send(
                "DELETE", url, null, "Cookie", cookie(session), ConsoleSessions.CSRF_HEADER, csrf);
    assertThat(withToken.apply(others).status()).isEqualTo(401);
    assertThat(withToken.apply(session.csrf()).status()).isEqualTo(204);
  }

  @Test
  void aSessionEndsBySignOutAndByAge() {
    ConsoleSessions sessions = bean(ConsoleSessions.class);
    ConsoleSessions.Opened first = sessions.open(user);
    ConsoleSessions.Opened second = sessions.open(user);
    assertThat(
            sessions
                .signOut(new SimpleHttpRequest<>(HttpMethod.POST, "/", "").cookie(first.cookie()))
                .getMaxAge())
        .isZero();
    assertThat(statusOfMe(first)).isEqualTo(401);
    assertThat(statusOfMe(second)).isEqualTo(200);
    GATEWAY.clock().advance(Duration.ofDays(7));
    assertThat(statusOfMe(second)).isEqualTo(401);
  }

  @Test
  void theApiTakesOnlyAUsersToken() {
    assertThat(statusOfMe("Authorization", "bearer  " + token(user))).isEqualTo(200);
    for (String header :
        List.of(
            "Bearer " + token("laptop"),
            "Bearer " + link(user),
            "Bearer",
            "Basic " + token(user))) {
      assertThat(statusOfMe("Authorization", header)).as(header).isEqualTo(401);
    }
    Http.Response anonymous = Http.send("GET", GATEWAY.url() + "/api/v1/users", null);
    assertThat(anonymous.status()).isEqualTo(401);
    assertThat(anonymous.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(anonymous.header("WWW-Authenticate")).startsWith("Bearer");
    assertThat(status("GET", "/enrolment", null, user)).isEqualTo(401);
  }
}
