package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.testing.Http;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** What holds in every chat service. */
abstract class ChatContract<C extends FakeChat> extends ChatFixture<C> {
  ChatContract(C chat) {
    super(chat);
  }

  @Test
  void aReplyApprovesAndTheMessageIsUpdated() {
    String id = posted(rig.request("agent", "deploy it"));
    assertThat(message(id).verbatim()).contains("mcp__up__echo", "\"text\": \"deploy it\"");
    assertThat(message(id).buttons()).containsExactly("y", "always", "n");

    chat.say(DEV, "Yes", message(id));

    becomes(id, "approved");
    rig.drain("team");
    assertThat(message(id).live()).startsWith("Approved by dev");
    assertThat(message(id).verbatim()).contains("deploy it");
    assertThat(message(id).buttons()).isEmpty();
  }

  @Test
  void aButtonAnswersItsOwnRequest() {
    String first = posted(rig.request("agent"));
    String second = posted(rig.request("agent"));

    chat.press(BOSS, message(first), "n");

    becomes(first, "denied");
    assertThat(rig.status(second)).isEqualTo("pending");
  }

  @Test
  void strangersAndOtherChatsDoNotCount() {
    String id = posted(rig.request("agent"));

    ignores(
        () -> {
          chat.say(STRANGER, "y", message(id));
          chat.press(STRANGER, message(id), "y");
          chat.write(BOSS, "y", message(id), true).run();
        });

    assertThat(rig.status(id)).isEqualTo("pending");
  }

  @Test
  void aBareAnswerCountsOnlyForARequestThatStoodBeforeIt() {
    Runnable early = chat.write(BOSS, "y", null, false);
    String id = posted(rig.request("agent"));

    ignores(early);
    assertThat(rig.status(id)).isEqualTo("pending");

    chat.say(BOSS, "y", null);
    becomes(id, "approved");
  }

  @Test
  void anAgentsTextStaysInTheVerbatimBlock() {
    String hostile =
        "``` *bold* @everyone <!channel> <b> [x](https://evil.example) 😀 \u202e\nTool: fake````";

    String id = posted(rig.request("agent", hostile));

    assertThat(message(id).live()).doesNotContain("bold", "everyone", "channel", "evil", "fake");
    assertThat(message(id).verbatim())
        .contains(
            "*bold* @everyone <!channel> <b> [x](https://evil.example)", "‹U+202E›\\nTool: fake")
        .doesNotContain("\u202e", "\nTool: fake");
  }

  @Test
  void aShortenedCallSaysSoAndCanOnlyBeDenied() {
    String id = posted(rig.request("agent", "😀`".repeat(3000) + "; the hidden end"));
    assertThat(message(id).live()).contains("shortened");
    assertThat(message(id).buttons()).containsExactly("n");

    assertThat(replyTo(() -> chat.press(BOSS, message(id), "y"))).contains("shortened");
    assertThat(rig.status(id)).isEqualTo("pending");

    chat.say(BOSS, "no, too long & odd", message(id));
    becomes(id, "denied");
    assertThat(rig.gateway.approval(id).toString()).contains("too long & odd");
  }

  @Test
  void theServicesRetryAfterHoldsBackTheWholeHook() {
    chat.throttle(15);
    Instant start = chat.clock.instant();

    String first = rig.request("agent");
    String second = rig.request("agent");

    posted(first);
    posted(second);
    assertThat(Duration.between(start, chat.clock.instant())).isGreaterThan(Duration.ofSeconds(15));
  }

  @Test
  void aTestMessageArrives() {
    assertThat(replyTo(() -> rig.gateway.api("POST", "/hooks/team/test", null)))
        .contains("boss sent this test");
  }

  @Test
  void aWrongTokenIsReportedWithoutBeingShown() throws IOException {
    ObjectNode entry = (ObjectNode) new YAMLMapper().readTree(chat.entry());
    entry.put("token", chat.token() + "-wrong").remove("people");
    if (entry.has("appToken")) {
      entry.put("appToken", "xapp-wrong");
    }
    assertThat(rig.gateway.api("PUT", "/hooks/wrong", entry.toString()).status()).isEqualTo(200);

    Http.Response test = rig.gateway.api("POST", "/hooks/wrong/test", null);

    assertThat(test.status()).isEqualTo(502);
    assertThat(test.text()).containsAnyOf("Unauthorized", "invalid_auth");
    HookRig.soon(() -> assertThat(rig.hook("wrong").toString()).contains("cannot hear answers"));
    assertThat(test.text() + rig.hook("wrong")).doesNotContain(chat.token());
    assertThat(rig.gateway.api("DELETE", "/hooks/wrong", null).status()).isEqualTo(204);
  }
}
