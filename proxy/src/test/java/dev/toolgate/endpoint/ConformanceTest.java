package dev.toolgate.endpoint;

import static dev.toolgate.endpoint.peer.Fixture.OLDER;
import static dev.toolgate.endpoint.peer.Fixture.STATELESS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official suite, in which a warning counts as a failure too. */
class ConformanceTest {
  /** Not required by the suite, and passed all the same. */
  private static final Map<String, List<String>> OPTIONAL =
      Map.of(
          OLDER, List.of("server-session-lifecycle"),
          STATELESS, List.of("http-header-validation", "http-custom-header-server-validation"));

  /** These need a key that the server chose, which an older server has no way to give. */
  private static final List<String> NEED_A_STATELESS_SERVER =
      List.of(
          "input-required-result-basic-elicitation", "input-required-result-ignore-extra-params");

  @ParameterizedTest(name = "a {0} client and a {1} server")
  @CsvSource({
    OLDER + "," + OLDER,
    OLDER + "," + STATELESS,
    STATELESS + "," + STATELESS,
    STATELESS + "," + OLDER
  })
  void everyRequiredScenarioPasses(String client, String server) throws IOException {
    JsonNode checks = run(client, server);

    Map<String, List<JsonNode>> failed = new TreeMap<>();
    for (String scenario : scenarios(client)) {
      assertThat(checks.path(scenario)).as(scenario).isNotEmpty();
      for (JsonNode check : checks.path(scenario)) {
        if (check.path("status").asText().matches("FAILURE|WARNING")) {
          failed.computeIfAbsent(scenario, name -> new ArrayList<>()).add(check);
        }
      }
    }
    boolean keyless = client.equals(STATELESS) && server.equals(OLDER);
    assertThat(failed.keySet())
        .as(failed.toString())
        .containsExactlyElementsOf(keyless ? NEED_A_STATELESS_SERVER : List.of());
  }

  private static JsonNode run(String client, String server) {
    try (TestGateway gateway = Fixture.gateway(server)) {
      String script = Peers.NODE_DIR.resolve("conformance.mjs").toString();
      Peers.Run run =
          Peers.run("node", script, gateway.url() + "/mcp", TestGateway.token("agent"), client);
      assertThat(run.exit()).as(run.err()).isZero();
      return Json.read(run.out());
    }
  }

  private static List<String> scenarios(String revision) throws IOException {
    Path file =
        Peers.module("@modelcontextprotocol/conformance/requirements/" + revision + ".yaml");
    List<String> scenarios = new ArrayList<>(OPTIONAL.get(revision));
    new YAMLMapper()
        .readTree(file.toFile())
        .get("server")
        .forEach(name -> scenarios.add(name.asText()));
    return scenarios;
  }
}
