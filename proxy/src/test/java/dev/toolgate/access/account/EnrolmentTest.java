package dev.toolgate.access.account;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.TOTP;
import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.enrol;
import static dev.toolgate.access.Office.link;
import static dev.toolgate.access.Office.nextCode;
import static dev.toolgate.access.Office.ok;
import static dev.toolgate.access.Office.refusal;
import static dev.toolgate.access.Office.status;
import static dev.toolgate.access.Office.statusOfMe;
import static dev.toolgate.access.Office.user;
import static dev.toolgate.access.Office.userWithCodes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.Proof;
import dev.toolgate.access.SoftPasskey;
import dev.toolgate.access.credential.AuthenticatorOffer;
import dev.toolgate.access.credential.Links;
import dev.toolgate.actor.Actor;
import dev.toolgate.json.Json;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class EnrolmentTest {
  private final Enrolment enrolment = bean(Enrolment.class);
  private final OwnAccount account = bean(OwnAccount.class);
  private final SoftPasskey passkey = new SoftPasskey(GATEWAY.port());
  private final SoftPasskey second = new SoftPasskey(GATEWAY.port());
  private final String user = user("member");

  @Test
  void aLinkSurvivesMistakesAndThenWorksOnce() {
    String link = link(user);
    AuthenticatorOffer offer = enrolment.authenticatorOffer(link);
    assertThat(offer.uri())
        .isEqualTo(
            "otpauth://totp/Toolgate:"
                + user
                + "%40localhost?secret="
                + offer.secret()
                + "&issuer=Toolgate");
    String code = nextCode(offer.secret());
    assertThat(refusal(() -> enrolment.withPassword(link, "short", offer.ticket(), code)).status())
        .isEqualTo(422);
    assertThat(refusal(() -> enrolment.withToken(link, offer.ticket(), "wrong")).status())
        .isEqualTo(422);
    assertThat(refusal(() -> enrolment.withPasskey(link, "", Json.object())).status())
        .isEqualTo(422);

    String token = enrolment.withToken(link, offer.ticket(), code);
    assertThat(statusOfMe("Authorization", "Bearer " + token)).isEqualTo(200);
    assertThat(refusal(() -> enrolment.withToken(link, offer.ticket(), code)).status())
        .isEqualTo(401);
    assertThat(refusal(() -> account.newToken(actor(user), new Proof(code, null))).detail())
        .contains("has been used");
  }

  @Test
  void anInvitationLastsAWeekAndARecoveryLinkAnHour() {
    String invitation = link(user);
    String recovery = link(userWithCodes("member"));
    GATEWAY.clock().advance(Duration.ofHours(1));
    assertThat(enrolment.link(invitation).purpose()).isEqualTo(Links.Purpose.INVITATION);
    assertThat(refusal(() -> enrolment.link(recovery)).status()).isEqualTo(401);
    GATEWAY.clock().advance(Duration.ofDays(7));
    assertThat(refusal(() -> enrolment.link(invitation)).status()).isEqualTo(401);
  }

  @Test
  void recoveryEndsEveryEarlierCredential() {
    ConsoleSessions.Opened earlier = enrol(user, passkey);
    assertThat(status("GET", "/me", null, user))
        .as("an invitation leaves the token")
        .isEqualTo(200);
    enrol(user, second);
    assertThat(statusOfMe(earlier)).isEqualTo(401);
    assertThat(status("GET", "/me", null, user)).isEqualTo(401);
    assertThat(account.credentials(actor(user)).passkeys())
        .extracting("id")
        .containsExactly(second.id());
  }

  @Test
  void aTokenAloneEnrolsNoFactor() {
    for (String holder : List.of(user, userWithCodes("admin"))) {
      Actor actor = actor(holder);
      JsonNode offer = ok("POST", "/me/authenticator", null, holder);
      String code = nextCode(offer.path("secret").asText());
      String body =
          "{'ticket': '%s', 'newCode': '%s', 'code': '%2$s'}"
              .formatted(offer.path("ticket").asText(), code);
      assertThat(status("PUT", "/me/authenticator", body, holder)).isEqualTo(403);
      JsonNode answer = passkey.create(account.passkeyOptions(actor));
      assertThat(refusal(() -> account.addPasskey(actor, Proof.NONE, "", answer)).status())
          .isEqualTo(403);
      assertThat(status("POST", "/me/token", null, holder)).isEqualTo(403);
      assertThat(status("POST", "/users/" + holder + "/link", null, holder)).isEqualTo(403);
      assertThat(status("POST", "/users/" + holder + "/token", null, holder)).isEqualTo(403);
      String entry =
          "{'role': '%s', 'totpSecret': '%s'}"
              .formatted(actor.role(), offer.path("secret").asText());
      assertThat(status("PUT", "/users/" + holder, entry, holder)).isEqualTo(403);
    }
  }

  @Test
  void anExistingFactorAddsAndRemovesOthersButNeverTheLast() {
    enrol(user, passkey);
    Actor actor = actor(user);
    account.addPasskey(
        actor,
        passkey.prove(account.proofOptions(actor)),
        "Key",
        second.create(account.passkeyOptions(actor)));
    AuthenticatorOffer offer = account.authenticatorOffer(actor);
    account.setAuthenticator(
        actor, second.prove(account.proofOptions(actor)), offer.ticket(), nextCode(offer.secret()));
    account.removePasskey(actor, new Proof(nextCode(offer.secret()), null), passkey.id());
    assertThat(
            refusal(
                    () ->
                        account.removeAuthenticator(
                            actor, passkey.prove(account.proofOptions(actor))))
                .status())
        .isEqualTo(403);
    account.removeAuthenticator(actor, second.prove(account.proofOptions(actor)));

    assertThat(
            refusal(
                    () ->
                        account.removePasskey(
                            actor, second.prove(account.proofOptions(actor)), second.id()))
                .status())
        .isEqualTo(409);
    JsonNode me = ok("GET", "/me", null, user);
    assertThat(me.findValuesAsText("label")).containsExactly("Key");
    assertThat(me.path("authenticator").asBoolean()).isFalse();
  }

  @Test
  void aNewTokenEndsTheLast() {
    String holder = userWithCodes("member");
    String token =
        ok("POST", "/me/token", "{'code': '" + nextCode(TOTP) + "'}", holder)
            .path("token")
            .asText();
    assertThat(status("GET", "/me", null, holder)).isEqualTo(401);
    assertThat(statusOfMe("Authorization", "Bearer " + token)).isEqualTo(200);
  }

  @Test
  void theFilesAuthenticatorIsReadOnly() {
    assertThat(status("POST", "/me/authenticator", null, "boss")).isEqualTo(409);
  }
}
