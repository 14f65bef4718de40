package dev.toolgate.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn.Reply;
import dev.toolgate.testing.TestClient;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookDeciderTest {
  @AutoClose private static final Receiver receiver = new Receiver();

  @AutoClose
  private static final HookRig rig =
      new HookRig(
          """
          a: {type: webhook, decides: true, url: '%1$s/0', secret: '%2$s'}
          b: {type: webhook, decides: true, url: '%1$s/1', secret: '%2$s'}
          """
              .formatted(receiver.url(), "whsec_" + "A".repeat(32)));

  /** Each hook acts on its own word of the call's text. */
  @BeforeAll
  static void script() {
    receiver.script =
        request -> {
          if (!request.json().path("type").asText().equals("approval.decide")) {
            return new Reply(200, "");
          }
          String word =
              List.of(request.json().at("/approval/arguments/text").asText().split(" ", -1))
                  .get(Integer.parseInt(request.path.substring(1)));
          if (word.equals("hang")) {
            new CountDownLatch(1).await();
          }
          return switch (word) {
            case "500" -> new Reply(500, "{\"decision\":\"allow\"}");
            case "twice" -> new Reply(200, "{\"decision\":\"deny\",\"decision\":\"allow\"}");
            case "text" -> new Reply(200, "allow");
            default ->
                new Reply(
                    200, "{\"decision\":\"" + word + "\",\"reason\":\"Frozen until Monday\"}");
          };
        };
  }

  @ParameterizedTest
  @CsvSource({
    "echo, allow allow, ran",
    "echo, allow deny, denied",
    "echo, deny hang, denied",
    "echo, allow ask, pending",
    "echo, 500 allow, pending",
    "echo, twice allow, pending",
    "echo, text allow, pending",
    "echo, ALLOW allow, pending",
    "save, allow allow, pending",
    "save, ask deny, denied"
  })
  void theStrictestAnswerWinsAndNoneLiftsAHardAsk(String tool, String words, String status) {
    String arguments = "{\"text\":\"" + words + "\"}";

    assertThat(rig.gateway.client("agent").status("mcp__up__" + tool, arguments)).isEqualTo(status);

    assertThat(rig.upstream.calls(words).stream().filter(call -> call.contains(tool)))
        .hasSize(status.equals("ran") ? 1 : 0);
  }

  @Test
  void aDenialGivesItsReason() {
    var result = rig.gateway.client("agent").call("mcp__up__echo", "{\"text\":\"deny allow\"}");

    assertThat(TestClient.text(result)).contains("Frozen until Monday");
  }

  @Test
  void silenceLeavesItToAPerson() {
    rig.request("agent", "allow hang");

    HookRig.soon(() -> assertThat(rig.hook("b").toString()).contains("did not answer within 5 s"));
  }
}
