package dev.toolgate.access;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.TOTP;
import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.enrol;
import static dev.toolgate.access.Office.nextCode;
import static dev.toolgate.access.Office.refusal;
import static dev.toolgate.access.Office.user;
import static dev.toolgate.access.Office.userWithCodes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.account.SignIn;
import dev.toolgate.access.credential.Totp;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecondFactorTest {
  private final SecondFactor factors = bean(SecondFactor.class);
  private final SoftPasskey passkey = new SoftPasskey(GATEWAY.port());

  private int verify(String user, Proof proof, String digest) {
    try {
      factors.verify(actor(user), proof, digest);
      return 200;
    } catch (Problem problem) {
      return problem.status();
    }
  }

  private int verify(String user, String code) {
    return verify(user, new Proof(code, null), "digest");
  }

  @Test
  void codesAreThoseOfRfc6238() {
    assertThat(Totp.code(TOTP, Instant.ofEpochSecond(59))).isEqualTo("287082");
    assertThat(Totp.code(TOTP, Instant.ofEpochSecond(1111111109))).isEqualTo("081804");
  }

  @Test
  void aCodeWorksOnceAmongParallelUsesHoweverItIsSpaced() {
    String user = userWithCodes("member");
    String code = nextCode(TOTP);
    var uses =
        Stream.of(code, " " + code, code.substring(0, 3) + " " + code.substring(3), code + "\n")
            .map(typed -> CompletableFuture.supplyAsync(() -> verify(user, typed)))
            .toList();
    assertThat(uses.stream().map(CompletableFuture::join))
        .containsExactlyInAnyOrder(200, 403, 403, 403);
  }

  @Test
  void aCodeLastsOneStepPastItsOwn() {
    String user = userWithCodes("member");
    Instant now = GATEWAY.clock().instant();
    assertThat(verify(user, Totp.code(TOTP, now.minusSeconds(60)))).isEqualTo(403);
    assertThat(verify(user, Totp.code(TOTP, now.minusSeconds(25)))).isEqualTo(200);
  }

  @Test
  void aCodeSentAsANumberKeepsItsLeadingZeros() {
    assertThat(Proof.of(Json.read("81804"), null).code()).isEqualTo("081804");
  }

  @Test
  void fiveWrongCodesBringAWaitThatDoublesAndHoldsForTheRightCodeToo() {
    String user = userWithCodes("member");
    var guesses =
        IntStream.range(0, 12)
            .mapToObj(n -> CompletableFuture.supplyAsync(() -> verify(user, "wrong")))
            .toList();
    assertThat(guesses.stream().map(CompletableFuture::join).filter(status -> status == 403))
        .hasSize(5);
    assertThat(verify(user, Totp.code(TOTP, GATEWAY.clock().instant()))).isEqualTo(429);

    GATEWAY.clock().advance(Duration.ofSeconds(30));
    assertThat(verify(user, "wrong")).isEqualTo(403);
    assertThat(verify(user, nextCode(TOTP))).isEqualTo(429);
    assertThat(verify(user, nextCode(TOTP))).isEqualTo(200);
    assertThat(verify(user, "wrong")).isEqualTo(403);
  }

  @Test
  void aMissingOrUsedCodeIsNoGuess() {
    String user = userWithCodes("member");
    String code = nextCode(TOTP);
    assertThat(verify(user, code)).isEqualTo(200);
    for (int i = 0; i < 6; i++) {
      assertThat(verify(user, null)).isEqualTo(403);
      assertThat(verify(user, code)).isEqualTo(403);
    }
    assertThat(verify(user, nextCode(TOTP))).isEqualTo(200);
  }

  @Test
  void aUserWithNoFactorIsToldHowToGetOne() {
    assertThat(
            refusal(() -> factors.verify(actor("dev"), new Proof("123456", null), "digest"))
                .detail())
        .contains("invitation link");
  }

  @Test
  void aPasskeyProvesOneDigestOnceAndNotForLong() {
    String user = user("member");
    enrol(user, passkey);
    Proof proof = passkey.prove(factors.passkeyOptions(actor(user), "shown"));
    assertThat(verify(user, proof, "another")).isEqualTo(403);
    assertThat(verify(user, proof, "shown")).isEqualTo(200);
    assertThat(verify(user, proof, "shown")).isEqualTo(403);

    Proof late = passkey.prove(factors.passkeyOptions(actor(user), "shown"));
    GATEWAY.clock().advance(Duration.ofMinutes(5));
    assertThat(verify(user, late, "shown")).isEqualTo(403);
  }

  @Test
  void aPasskeyMustBeTheUsersOwnOnThisOriginAndVerifyThem() {
    String user = user("member");
    SoftPasskey others = new SoftPasskey(GATEWAY.port());
    enrol(user, passkey);
    enrol(user("member"), others);
    JsonNode options = factors.passkeyOptions(actor(user), "shown");
    assertThat(verify(user, others.prove(options), "shown")).isEqualTo(403);

    passkey.verifiesUser = false;
    assertThat(verify(user, passkey.prove(options), "shown")).isEqualTo(403);
    passkey.verifiesUser = true;
    passkey.origin = "http://localhost:" + (GATEWAY.port() + 1);
    assertThat(verify(user, passkey.prove(options), "shown")).isEqualTo(403);
    passkey.origin = others.origin;
    assertThat(verify(user, passkey.prove(options), "shown")).isEqualTo(200);
  }

  @Test
  void aSignInCannotApprove() {
    String user = user("member");
    enrol(user, passkey);
    assertThat(verify(user, passkey.prove(bean(SignIn.class).passkeyOptions()), "sign in"))
        .isEqualTo(403);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"id", "type", "response", "clientDataJSON", "authenticatorData", "signature"})
  void aDamagedAnswerIsRefused(String key) {
    String user = user("member");
    enrol(user, passkey);
    JsonNode options = factors.passkeyOptions(actor(user), "shown");
    for (String damage : new String[] {null, "", "AAAA", "!"}) {
      JsonNode answer = passkey.get(options);
      ObjectNode holder = (ObjectNode) answer.findParent(key);
      holder.put(key, damage).remove("rawId");
      assertThat(verify(user, new Proof(null, answer), "shown")).as(damage).isEqualTo(403);
    }
  }
}
