package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.hooks.standin.HookRig;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TelegramTest extends ChatContract<FakeTelegram> {
  TelegramTest() {
    super(new FakeTelegram());
  }

  @Test
  void aForwardedEditedOrScheduledMessageIsNoAnswer() {
    String id = posted(rig.request("agent"));
    ObjectNode forwarded = chat.message(BOSS, "y", null);
    forwarded.putObject("forward_origin").put("type", "user");

    ignores(
        () -> {
          chat.update("message", forwarded);
          chat.update("message", chat.message(BOSS, "y", null).put("is_from_offline", true));
          chat.update("edited_message", chat.message(BOSS, "y", message(id)));
        });

    assertThat(rig.status(id)).isEqualTo("pending");
  }

  @Test
  void aPressIsAcknowledged() {
    long before = chat.pressesAnswered.get();
    chat.press(BOSS, message(posted(rig.request("agent"))), "n");
    HookRig.soon(() -> assertThat(chat.pressesAnswered.get()).isGreaterThan(before));
  }

  @Test
  void aBurstKeepsToTwentyMessagesAMinuteAndToItsOrder() {
    List<String> ids =
        IntStream.range(0, 22).mapToObj(n -> rig.request(n % 2 == 0 ? "agent" : "pair")).toList();
    rig.drain("team");
    rig.denyAll();
    rig.drain("team");

    assertThat(ids.stream().map(id -> Long.parseLong(message(id).id()))).isSorted();
    assertThat(ids).allMatch(id -> message(id).live().startsWith("Denied by boss"));
  }

  @Test
  void aRequestArrivesOnceTheBotIsLetIntoTheChat() {
    chat.member = false;
    String id = rig.request("agent");
    rig.eventually(() -> assertThat(rig.hook("team").toString()).contains("chat not found"));

    chat.member = true;

    posted(id);
  }
}
