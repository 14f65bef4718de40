package dev.toolgate.access;

import static dev.toolgate.access.Office.bean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.access.account.Enrolment;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.access.admin.Users;
import dev.toolgate.access.credential.AuthenticatorOffer;
import dev.toolgate.access.credential.Links;
import dev.toolgate.access.credential.Totp;
import dev.toolgate.actor.Actor;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.Test;

class FirstStartTest {
  @Test
  void aFirstStartLetsOneOwnerInWhoseCodesAndFailuresOutlastARestart() {
    try (TestGateway gateway = TestGateway.start("users: {}")) {
      FirstStart.Welcome welcome = gateway.bean(FirstStart.class).enrol("default");
      Connection first = gateway.bean(Connections.class).byToken(welcome.token());
      Actor owner = gateway.bean(People.class).find(first.user());
      assertThat(owner.isOwner()).isTrue();
      assertThat(gateway.bean(FirstStart.class).enrol("default")).isNull();

      String stale = Links.secretOf(welcome.setupLink().toString());
      String link = Links.secretOf(gateway.bean(FirstStart.class).setupLink().toString());
      Enrolment enrolment = gateway.bean(Enrolment.class);
      assertThatThrownBy(() -> enrolment.link(stale)).hasMessageContaining("replaced");
      AuthenticatorOffer offer = enrolment.authenticatorOffer(link);
      enrolment.withToken(
          link, offer.ticket(), Totp.code(offer.secret(), gateway.clock().instant()));
      assertThat(gateway.bean(FirstStart.class).setupLink()).isNull();

      Proof proof =
          new Proof(Totp.code(offer.secret(), gateway.clock().instant().plusSeconds(30)), null);
      Proof wrong = new Proof("wrong", null);
      gateway.bean(SecondFactor.class).verify(owner, proof, "");
      for (int i = 0; i < 4; i++) {
        assertThatThrownBy(() -> gateway.bean(SecondFactor.class).verify(owner, wrong, ""))
            .hasMessageContaining("wrong");
      }
      gateway.restart();
      SecondFactor factors = gateway.bean(SecondFactor.class);
      assertThatThrownBy(() -> factors.verify(owner, proof, ""))
          .hasMessageContaining("has been used");
      assertThatThrownBy(() -> factors.verify(owner, wrong, "")).hasMessageContaining("wrong");
      assertThatThrownBy(() -> factors.verify(owner, wrong, "")).hasMessageContaining("Too many");
      assertThat(gateway.bean(Connections.class).byToken(welcome.token()).identity())
          .isEqualTo(first.identity());

      Users users = gateway.bean(Users.class);
      for (String entry :
          List.of("{\"role\": \"admin\"}", "{\"role\": \"owner\", \"disabled\": true}")) {
        assertThatThrownBy(
                () -> users.put(owner, owner.name(), Json.readObject(entry), Precondition.NONE))
            .hasMessageContaining("last owner");
      }
      assertThatThrownBy(() -> users.delete(owner, owner.name(), Precondition.NONE))
          .hasMessageContaining("last owner");

      users.put(owner, "heir", Json.object().put("role", "owner"), Precondition.NONE);
      Actor heir = gateway.bean(People.class).find("heir");
      users.delete(heir, owner.name(), Precondition.NONE);
      assertThatThrownBy(() -> users.delete(owner, "heir", Precondition.NONE))
          .as("a request that was already under way")
          .isInstanceOf(Problem.class);
      assertThat(gateway.bean(People.class).all()).containsExactly(heir);
    }
  }

  @Test
  void anOwnerWithATokenInTheFileGetsNoLinkInTheLog() {
    assertThat(bean(FirstStart.class).enrol("default")).isNull();
    assertThat(bean(FirstStart.class).setupLink()).isNull();
  }
}
