package dev.toolgate.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.json.Json;
import dev.toolgate.serve.Gateway;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import io.github.bucket4j.TimeMeter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** A gateway's configuration file and address, and what the tests ask of it. */
abstract class Deployment implements AutoCloseable {
  private final Path file = Scratch.directory().resolve("toolgate.yaml");
  private final int port = Http.freePort();

  /** The YAML is completed as {@link TestGateway} does. */
  Deployment(String yaml) {
    Scratch.write(file, TestGateway.complete(yaml, port));
  }

  Path data() {
    return file.resolveSibling("data");
  }

  Path file() {
    return file;
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  Gateway startInThisProcess(Clock clock) {
    Map<String, String> environment = System.getenv();
    return Gateway.start(
        new StartOptions(ConfigFile.load(file, environment), environment, Map.of()),
        clock,
        TimeMeter.SYSTEM_NANOTIME);
  }

  int health() {
    return Http.send("GET", url() + "/health", null).status();
  }

  TestClient client(String connection) {
    return new TestClient(url(), TestGateway.token(connection));
  }

  /** As the owner. A refusal fails the test. */
  Http.Response api(String method, String route, String body) {
    Http.Response response =
        Http.send(
            method,
            url() + "/api/v1" + route,
            body,
            "Authorization",
            "Bearer " + TestGateway.token("boss"),
            "Content-Type",
            "application/json");
    assertThat(response.status()).as(response::text).isBetween(200, 299);
    return response;
  }

  List<JsonNode> audited(String type) {
    return api("GET", "/audit/export?format=jsonl&type=" + type, null)
        .text()
        .lines()
        .map(Json::read)
        .toList();
  }

  boolean chainIntact() {
    return api("GET", "/audit/verify", null).json().path("intact").asBoolean();
  }

  @Override
  public abstract void close();
}
