package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.hooks.standin.HookRig;
import org.junit.jupiter.api.Test;

class SlackTest extends ChatContract<FakeSlack> {
  SlackTest() {
    super(new FakeSlack());
  }

  @Test
  void aRefreshOpensANewConnectionAndEveryEnvelopeIsAcknowledged() {
    String id = posted(rig.request("agent"));

    chat.refresh();
    HookRig.soon(() -> assertThat(chat.listening()).isTrue());
    chat.press(BOSS, message(id), "y");

    becomes(id, "approved");
    HookRig.soon(() -> assertThat(chat.unacknowledged).isEmpty());
  }

  @Test
  void editsAndAppsPostingAsAPersonAreNoAnswers() {
    String id = posted(rig.request("agent"));

    ignores(
        () -> {
          chat.event(chat.message(BOSS, "y", message(id)).put("subtype", "message_changed"));
          chat.event(chat.message(BOSS, "y", message(id)).put("bot_id", "B1"));
          chat.event(chat.message(BOSS, "y", message(id)).put("app_id", "A1"));
        });

    assertThat(rig.status(id)).isEqualTo("pending");
  }
}
