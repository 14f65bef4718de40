package dev.toolgate.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfficialClientsTest {
  private static final String TOKEN = TestGateway.token("agent");
  private static final String TOOL = "confirm_then_report";

  @AutoClose private static final TestGateway older = Fixture.gateway(Fixture.OLDER);
  @AutoClose private static final TestGateway stateless = Fixture.gateway(Fixture.STATELESS);

  @ParameterizedTest(name = "{0} over {1}")
  @CsvSource({"2025-11-25,http", "2025-11-25,stdio", "2026-07-28,http", "2026-07-28,stdio"})
  void typeScriptClientUsesAServerOfTheOtherGeneration(String revision, String transport) {
    TestGateway gateway = revision.equals(Fixture.OLDER) ? stateless : older;
    List<String> command =
        new ArrayList<>(List.of("node", Peers.NODE_DIR.resolve("client.mjs").toString(), revision));
    if (transport.equals("stdio")) {
      command.addAll(Peers.toolgate("stdio"));
    }

    Peers.Run run =
        Peers.run(command, Map.of("TOOLGATE_URL", gateway.url(), "TOOLGATE_TOKEN", TOKEN), "");

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(Json.read(run.out()))
        .isEqualTo(
            TestClient.json(
                """
                {'revision':'%s','listed':true,'mirrored':{'region':'안녕'},'progressed':true,
                 'answered':{'confirm':{'action':'accept','content':{'ok':true}}},
                 'updated':'test://watched-resource'}"""
                    .formatted(revision)));
  }

  @Test
  void javaClientWithASessionAnswersAStatelessServer() {
    var transport =
        HttpClientStreamableHttpTransport.builder(stateless.url())
            .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + TOKEN))
            .build();
    try (McpSyncClient client =
        McpClient.sync(transport)
            .capabilities(McpSchema.ClientCapabilities.builder().elicitation().build())
            .elicitation(
                request ->
                    new McpSchema.ElicitResult(
                        McpSchema.ElicitResult.Action.ACCEPT, Map.of("ok", true)))
            .build()) {
      client.initialize();

      assertThat(client.listTools().tools()).anyMatch(tool -> tool.name().equals(TOOL));
      assertThat(client.callTool(McpSchema.CallToolRequest.builder(TOOL).build()).toString())
          .contains("accept");
    }
  }

  @Test
  void statelessJavaClientAnswersAnOlderServer() {
    var transport =
        HttpClientMcpTransport.builder(older.url() + "/mcp")
            .requestCustomizer(
                McpHttpRequestCustomizer.fromSync(
                    (request, headers, context) -> headers.set("Authorization", "Bearer " + TOKEN)))
            .build();
    var client =
        io.modelcontextprotocol.modern.client.McpClient.sync(transport)
            .formElicitation(
                request ->
                    io.modelcontextprotocol.modern.McpSchema.ElicitResult.accept(
                        Map.of("ok", true)))
            .build();

    assertThat(client.discover().supportedVersions()).contains(Fixture.STATELESS);
    assertThat(client.tool(TOOL).call().toString()).contains("accept");
  }
}
