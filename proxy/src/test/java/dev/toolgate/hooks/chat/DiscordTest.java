package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class DiscordTest extends ChatContract<FakeDiscord> {
  DiscordTest() {
    super(new FakeDiscord());
  }

  @Test
  void aPressDuringAReconnectIsReplayedInTheSameSession() {
    String id = posted(rig.request("agent"));
    int answered = chat.pressesAnswered.get();

    chat.askToReconnect();
    chat.press(BOSS, message(id), "y");

    becomes(id, "approved");
    assertThat(chat.identifiedWith).hasSize(1);
    assertThat(chat.pressesAnswered).hasValue(answered + 1);
  }

  @Test
  void anEmptyBucketIsLeftToRefill() {
    chat.bucketResetsAfter = "12.5";
    Instant start = chat.clock.instant();
    posted(rig.request("agent"));
    chat.bucketResetsAfter = null;

    posted(rig.request("agent"));

    assertThat(Duration.between(start, chat.clock.instant())).isGreaterThan(Duration.ofSeconds(12));
  }

  @Test
  void anAnswerMayBeAddressedToTheBotAndToNobodyElse() {
    String id = posted(rig.request("agent"));
    ignores(() -> chat.say(BOSS, "<@3> yes", null));
    assertThat(rig.status(id)).isEqualTo("pending");

    chat.say(BOSS, "<@77> yes", null);

    becomes(id, "approved");
  }
}
