package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.hooks.chat.FakeChat.Shown;
import dev.toolgate.hooks.standin.HookRig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** A gateway with one chat, named {@code team}. Each test starts with nothing pending. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ChatFixture<C extends FakeChat> {
  static final int BOSS = 1;
  static final int SECOND = 2;
  static final int DEV = 3;
  static final int OTHER = 4;
  static final int STRANGER = 5;

  @AutoClose final C chat;
  @AutoClose HookRig rig;
  private String settled;

  ChatFixture(C chat) {
    this.chat = chat;
  }

  @BeforeAll
  void start() {
    rig = new HookRig("team: " + chat.entry());
    chat.clock = rig.gateway.clock();
    HookRig.soon(() -> assertThat(chat.listening()).isTrue());
    settled = posted(rig.request("agent"));
    tidy();
  }

  @AfterEach
  void tidy() {
    rig.denyAll();
    rig.drain("team");
    rig.skip(Duration.ofMinutes(1));
    List<String> faults = List.copyOf(chat.faults);
    chat.faults.clear();
    assertThat(faults).isEmpty();
  }

  /** Waits until the request is in the chat, and returns its id. */
  String posted(String id) {
    rig.drain("team");
    assertThat(message(id)).as("the message of " + id).isNotNull();
    return id;
  }

  Shown message(String id) {
    return chat.messages.stream()
        .filter(shown -> shown.live().contains(id))
        .findFirst()
        .orElse(null);
  }

  void becomes(String id, String status) {
    HookRig.soon(() -> assertThat(rig.status(id)).isEqualTo(status));
  }

  /** What the bot says back to the action. */
  String replyTo(Runnable action) {
    int before = chat.messages.size();
    action.run();
    rig.eventually(() -> assertThat(chat.messages).hasSizeGreaterThan(before));
    return chat.messages.get(before).live();
  }

  /**
   * Checks that the bot ignores the action, by seeing that its next reply is to a later message.
   */
  void ignores(Runnable action) {
    String first =
        replyTo(
            () -> {
              action.run();
              chat.say(SECOND, "n", message(settled));
            });
    assertThat(first).startsWith("second: That request is already settled. Denied by boss.");
  }
}
