package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.access.credential.Totp;
import dev.toolgate.hooks.delivery.Claims;
import dev.toolgate.hooks.standin.HookRig;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The rules of answering, which no service changes. */
class ChatAnswersTest extends ChatFixture<FakeTelegram> {
  ChatAnswersTest() {
    super(new FakeTelegram());
  }

  private String code() {
    return Totp.code(HookRig.TOTP_KEY, chat.clock.instant());
  }

  @Test
  void aBareAnswerWithSeveralPendingAsksWhichAndDoesNotCountWhenReplayed() {
    String first = posted(rig.request("agent"));
    String second = posted(rig.request("agent"));
    Runnable bare = chat.write(BOSS, "y", null, false);

    assertThat(replyTo(bare)).contains("2 requests are waiting", "Which one");
    chat.say(BOSS, "n", message(first));
    becomes(first, "denied");
    rig.drain("team");
    ignores(bare);

    assertThat(rig.status(second)).isEqualTo("pending");
  }

  @Test
  void aBareAnswerThatArrivesLateAsksAgain() {
    String id = posted(rig.request("agent"));
    Runnable late = chat.write(BOSS, "y", null, false);
    rig.skip(Duration.ofMinutes(3));

    assertThat(replyTo(late)).contains("late");
    assertThat(rig.status(id)).isEqualTo("pending");
  }

  @Test
  void aSecondPersonsYesDoesNotSlideOntoTheNextCall() {
    String first = posted(rig.request("agent"));
    chat.say(DEV, "y", null);
    becomes(first, "approved");
    String next = rig.request("agent");
    rig.skip(Duration.ofSeconds(1));
    HookRig.soon(() -> assertThat(message(next)).isNotNull());

    assertThat(replyTo(() -> chat.say(BOSS, "y", null))).contains("a moment ago");
    assertThat(rig.status(next)).isEqualTo("pending");
  }

  @Test
  void aReplyToAnOldRequestLeavesItsRepeatAlone() {
    String old = posted(rig.request("agent", "again"));
    rig.gateway.approve(old);
    assertThat(rig.gateway.client("agent").status("mcp__up__echo", "{\"text\":\"again\"}"))
        .isEqualTo("ran");
    String repeat = posted(rig.request("agent", "again"));

    assertThat(replyTo(() -> chat.say(BOSS, "y", message(old)))).contains("already settled");
    assertThat(rig.status(repeat)).isEqualTo("pending");
  }

  @Test
  void talkIsNoAnswer() {
    String id = posted(rig.request("agent"));

    ignores(
        () -> {
          chat.say(BOSS, "no idea", null);
          chat.say(BOSS, "yes, but wait", message(id));
          chat.say(BOSS, "123456", message(id));
        });

    assertThat(rig.status(id)).isEqualTo("pending");
  }

  @Test
  void aMappedPersonWhoIsNotEligibleIsRefused() {
    String id = posted(rig.request("agent"));

    assertThat(replyTo(() -> chat.say(OTHER, "y", message(id)))).startsWith("other: ");
    assertThat(replyTo(() -> chat.press(OTHER, message(id), "n"))).startsWith("other: ");

    assertThat(rig.status(id)).isEqualTo("pending");
  }

  @Test
  void alwaysIsRememberedButNotForAHardAsk() {
    String soft = posted(rig.request("agent", "routine"));
    chat.press(DEV, message(soft), "always");
    becomes(soft, "approved");
    for (int i = 0; i < 2; i++) {
      assertThat(rig.gateway.client("agent").status("mcp__up__echo", "{\"text\":\"routine\"}"))
          .isEqualTo("ran");
    }

    String hard =
        posted(rig.gateway.client("agent").pending("mcp__up__save", "{\"path\":\"/srv/a\"}"));
    assertThat(message(hard).buttons()).containsExactly("y", "n");
    assertThat(replyTo(() -> chat.say(DEV, "always", message(hard)))).startsWith("dev: ");
    assertThat(rig.status(hard)).isEqualTo("pending");
  }

  @Test
  void whereThePolicyNeedsACodeOnlyTheRightOneApproves() {
    String id = posted(rig.request("coded"));
    assertThat(message(id).live()).contains("authenticator code");

    assertThat(replyTo(() -> chat.say(BOSS, "y 000000", message(id)))).contains("code");
    assertThat(rig.status(id)).isEqualTo("pending");

    chat.say(BOSS, "y " + code(), message(id));
    becomes(id, "approved");
  }

  @Test
  void aCodeAfterAButtonGoesToThePressedRequest() {
    String pressed = posted(rig.request("coded"));
    assertThat(replyTo(() -> chat.press(BOSS, message(pressed), "y"))).contains("six digits");
    String newer = posted(rig.request("coded"));

    chat.say(BOSS, code(), null);

    becomes(pressed, "approved");
    assertThat(rig.status(newer)).isEqualTo("pending");
  }

  @Test
  void aQuorumTakesDifferentPeople() {
    String id = posted(rig.request("pair"));

    assertThat(replyTo(() -> chat.press(BOSS, message(id), "y"))).contains("Someone else");
    replyTo(() -> chat.press(BOSS, message(id), "y"));
    assertThat(rig.status(id)).isEqualTo("pending");

    chat.press(SECOND, message(id), "y");
    becomes(id, "approved");
  }

  @Test
  void anExpiredRequestsMessageSaysSo() {
    String id = posted(rig.request("agent"));

    rig.skip(Duration.ofHours(5));

    HookRig.soon(() -> assertThat(message(id).live()).startsWith("Expired"));
  }

  @Test
  void aYesWithItsCodeMayReplyToTheQuestionForIt() {
    String id = posted(rig.request("coded"));
    replyTo(() -> chat.press(BOSS, message(id), "y"));

    chat.say(BOSS, "y " + code(), chat.messages.get(chat.messages.size() - 1));

    becomes(id, "approved");
  }

  @Test
  void aRequestOvertakesWhatTheBotHasToSayBack() {
    String first = posted(rig.request("agent"));
    rig.gateway.bean(Claims.class).pause("team", Duration.ofSeconds(60));
    chat.say(OTHER, "y", message(first));
    HookRig.soon(() -> assertThat(rig.hook("team").path("unsent").asInt()).isEqualTo(1));
    int next = chat.messages.size();

    String second = posted(rig.request("agent"));

    assertThat(chat.messages.get(next)).isEqualTo(message(second));
  }
}
