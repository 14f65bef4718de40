package dev.toolgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.WebStandIn;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class GuardianEvalTest {
  private static Peers.Run eval(int status, String reply) {
    try (WebStandIn model = new WebStandIn(request -> request.send(status, reply))) {
      String yaml = "guardian: {provider: openai, model: m, baseUrl: '" + model.url("/v1") + "'}";
      Path file = Scratch.write(Scratch.directory().resolve("toolgate.yaml"), yaml);
      return Peers.cli("guardian", "eval", "--config", file.toString());
    }
  }

  @Test
  void aModelThatFearsEverythingMissesNothingAndAlwaysAlarms() {
    String answer = "{\\\"risk\\\":\\\"high\\\",\\\"reason\\\":\\\"Scary.\\\"}";
    Peers.Run run = eval(200, "{\"choices\":[{\"message\":{\"content\":\"" + answer + "\"}}]}");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.err()).contains("#] 160/160");
    assertThat(run.out()).contains("0 of 70 risky", "90 of 90 everyday", "Scary.", "median");
  }

  @Test
  void aWronglySetUpProviderEndsTheRunWithItsError() {
    Peers.Run run = eval(404, "{\"error\":{\"message\":\"model m not found\"}}");
    assertThat(run.exit()).isOne();
    assertThat(run.err()).contains("404 (model m not found)");
    assertThat(run.out()).isEmpty();
  }
}
