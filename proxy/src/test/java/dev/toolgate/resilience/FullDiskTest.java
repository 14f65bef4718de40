package dev.toolgate.resilience;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestClient;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The kernel refuses SQLite's writes, through a file-size limit that needs no privilege. */
class FullDiskTest {
  private static final String ECHO = "mcp__up__echo";

  @Test
  void callsAndAnswersAreRefusedUntilThereIsRoomAndNothingIsLost() {
    try (FakeUpstream up = new FakeUpstream();
        Served gateway = new Served(Served.yaml(up.entry()))) {
      TestClient free = gateway.client("free");
      TestClient careful = gateway.client("careful");
      String waiting = careful.pending(ECHO, "{\"text\":\"waiting\"}");
      String approved = careful.pending(ECHO, "{\"text\":\"approved\"}");
      gateway.api("POST", "/approvals/" + approved + "/approve", "{}");

      limitFiles(gateway, "4096");
      for (JsonNode refused :
          List.of(
              free.call(ECHO, "{}"),
              careful.call(ECHO, "{\"text\":\"new\"}"),
              careful.call(ECHO, "{\"text\":\"approved\"}"))) {
        assertThat(decision(refused).path("status").asText()).isEqualTo("upstream_unavailable");
        assertThat(text(refused)).contains("database");
      }
      assertThatThrownBy(() -> gateway.api("POST", "/approvals/" + waiting + "/approve", "{}"))
          .hasMessageContaining("503");
      assertThat(up.calls("")).isEmpty();
      assertThat(gateway.health()).isEqualTo(503);

      limitFiles(gateway, "unlimited");
      assertThat(gateway.health()).isEqualTo(200);
      assertThat(free.status(ECHO, "{}")).isEqualTo("ran");
      assertThat(careful.status(ECHO, "{\"text\":\"approved\"}")).isEqualTo("ran");
      assertThat(careful.pending(ECHO, "{\"text\":\"waiting\"}")).isEqualTo(waiting);
      gateway.api("POST", "/approvals/" + waiting + "/approve", "{}");
      assertThat(careful.status(ECHO, "{\"text\":\"waiting\"}")).isEqualTo("ran");
      assertThat(gateway.audited("call_forwarded")).hasSize(3).hasSameSizeAs(up.calls(""));
      assertThat(gateway.chainIntact()).isTrue();
      assertThat(gateway.log())
          .contains("calls are refused", "taking records again")
          .doesNotContain("\tat ");
    }
  }

  private static void limitFiles(Served gateway, String bytes) {
    Peers.Run run =
        Peers.run("prlimit", "--pid=" + gateway.process().pid(), "--fsize=" + bytes + ":");
    assertThat(run.exit()).as(run.err()).isZero();
  }
}
