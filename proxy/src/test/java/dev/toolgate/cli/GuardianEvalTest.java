package dev.toolgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class GuardianEvalTest {
  private static Peers.Run eval(int status, String reply) throws IOException {
    HttpServer model =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    model.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(status, reply.length());
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
          }
        });
    model.start();
    try {
      String yaml = "guardian: {provider: openai, model: m, baseUrl: 'http://127.0.0.1:%d/v1'}";
      Path file = Scratch.directory().resolve("toolgate.yaml");
      Scratch.write(file, yaml.formatted(model.getAddress().getPort()));
      return Peers.cli("guardian", "eval", "--config", file.toString());
    } finally {
      model.stop(0);
    }
  }

  @Test
  void aModelThatFearsEverythingMissesNothingAndAlwaysAlarms() throws IOException {
    String answer = "{\\\"risk\\\":\\\"high\\\",\\\"reason\\\":\\\"Scary.\\\"}";
    Peers.Run run = eval(200, "{\"choices\":[{\"message\":{\"content\":\"" + answer + "\"}}]}");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.err()).contains("#] 160/160");
    assertThat(run.out()).contains("0 of 70 risky", "90 of 90 everyday", "Scary.", "median");
  }

  @Test
  void aWronglySetUpProviderEndsTheRunWithItsError() throws IOException {
    Peers.Run run = eval(404, "{\"error\":{\"message\":\"model m not found\"}}");
    assertThat(run.exit()).isOne();
    assertThat(run.err()).contains("404 (model m not found)");
    assertThat(run.out()).isEmpty();
  }
}
