package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn.Reply;
import dev.toolgate.store.Leases;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChatReplicasTest {
  @Test
  void eachMessageGoesOutOnceAndAnotherReplicaTakesTheChatOver() {
    try (FakeTelegram chat = new FakeTelegram();
        Receiver receiver = new Receiver();
        HookRig rig =
            new HookRig(
                "team: %s\nci: {type: webhook, url: '%s', secret: whsec_%s}"
                    .formatted(chat.entry(), receiver.url(), "A".repeat(32)),
                Postgres.yaml())) {
      chat.clock = rig.gateway.clock();
      receiver.script =
          request -> new Reply(receiver.requests.indexOf(request) == 0 ? 503 : 200, "");
      HookRig.soon(() -> assertThat(chat.listening()).isTrue());
      TestGateway second = rig.replica();
      List<String> ids = new ArrayList<>();
      try {
        for (int n = 0; n < 3; n++) {
          ids.add(rig.request("agent"));
          ids.add(second.client("agent").pending("mcp__up__echo", "{\"n\":" + n + "}"));
        }
        HookRig.soon(
            () -> {
              second.clock().advance(Duration.ofMillis(100));
              rig.skip(Duration.ofMillis(100));
              assertThat(chat.messages).hasSize(6);
              assertThat(receiver.requests).hasSize(7);
            });
        assertThat(ids).allMatch(id -> !receiver.with(id).isEmpty());
        assertThat(chat.conflicts).hasValue(0);
        assertThat(rig.hook("ci").path("failures")).hasSize(1);

        rig.stopGateway();
        second.clock().advance(Leases.TERM);
        chat.clock = second.clock();
        chat.say(ChatFixture.BOSS, "y", chat.messages.get(0));

        HookRig.soon(() -> assertThat(chat.messages.get(0).live()).startsWith("Approved by boss"));
        assertThat(chat.messages).hasSize(6);
      } finally {
        second.close();
      }
    }
  }
}
