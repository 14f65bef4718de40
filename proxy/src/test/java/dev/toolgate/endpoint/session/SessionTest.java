package dev.toolgate.endpoint.session;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static io.modelcontextprotocol.spec.HttpHeaders.MCP_SESSION_ID;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.endpoint.peer.Events;
import dev.toolgate.endpoint.peer.Fixture;
import dev.toolgate.endpoint.peer.Mcp;
import dev.toolgate.json.Json;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
  private static final String HANG =
      "{'jsonrpc':'2.0','id':7,'method':'tools/call','params':{'name':'hang','arguments':{'mark':'%s'},'_meta':{'progressToken':1}}}";
  private static final String CANCEL =
      "{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':7}}";

  @AutoClose private static final TestGateway gateway = Fixture.gateway(Fixture.OLDER);

  @ParameterizedTest
  @ValueSource(strings = {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"})
  void eachRevisionIsServedAndOnlyOneHasBatches(String revision) {
    Mcp client = Mcp.bare(gateway, "agent").initialized(revision, "{}");

    assertThat(client.call("test_simple_text").result())
        .isEqualTo(json("{'content':[{'type':'text','text':'Simple'}]}"));
    assertThat(client.post("[{'jsonrpc':'2.0','id':1,'method':'ping'}]").status())
        .isEqualTo(revision.equals("2025-03-26") ? 200 : 400);
  }

  @Test
  void unknownRevisionIsOfferedTheNewestAndToldOfApprovals() {
    JsonNode result =
        Mcp.bare(gateway, "agent")
            .request("initialize", "{'protocolVersion':'2099-01-01'}")
            .result();

    assertThat(result.path("protocolVersion").asText()).isEqualTo("2025-11-25");
    assertThat(result.path("instructions").asText()).contains("approval_wait", "Mind the fixture");
  }

  @Test
  void serversInstructionsGoOnlyToThoseWhoReachIt() {
    JsonNode result =
        Mcp.stateless(gateway, "outsider", "{}").request("server/discover", "{}").result();

    assertThat(result.path("instructions").asText())
        .contains("approval_wait")
        .doesNotContain("fixture");
  }

  @Test
  void batchAnswersEachRequestAndAFaultFailsAlone() {
    JsonNode responses =
        Mcp.bare(gateway, "agent")
            .initialized("2025-03-26", "{}")
            .post(
                """
                [{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'test_simple_text'}},
                 {'jsonrpc':'2.0','method':'notifications/initialized'}, {'jsonrpc':'2.0','id':2}]""")
            .last();

    assertThat(responses).hasSize(2);
    assertThat(TestClient.text(responses.at("/0/result"))).isEqualTo("Simple");
    assertThat(responses.at("/1/error/code").asInt()).isEqualTo(-32600);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "1.50", "9007199254740993123456", "\"\"", "\"한 7\""})
  void requestIdComesBackAsItWasSent(String id) {
    JsonNode response = session().post("{'jsonrpc':'2.0','id':" + id + ",'method':'ping'}").last();

    assertThat(Json.text(response.get("id"))).isEqualTo(id);
  }

  static Stream<String> malformed() {
    String call = "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':%s}";
    return Stream.of(
        "",
        "{",
        "[]",
        "null",
        "{}",
        "{} {}",
        "{'jsonrpc':'1.0','id':1,'method':'ping'}",
        "{'jsonrpc':'2.0','id':null,'method':'ping'}",
        "{'jsonrpc':'2.0','id':1,'method':7}",
        "{'jsonrpc':'2.0','id':1,'method':'no/such'}",
        "{'jsonrpc':'2.0','id':1,'method':'initialize'}",
        "{'jsonrpc':'2.0','id':1,'method':'logging/setLevel','params':{'level':'loud'}}",
        "{'jsonrpc':'2.0','id':1,'method':'resources/subscribe'}",
        call.formatted("[]"),
        call.formatted("{'name':'echo','_meta':1}"),
        call.formatted("{'name':'echo','_meta':{'dev.toolgate/sender':{}}}"),
        call.formatted("{'name':'echo','name':'reply'}"),
        call.formatted("{'name':'echo','a':" + "[".repeat(201) + "]".repeat(201) + "}"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("malformed")
  void malformedRequestGetsAJsonRpcError(String body) {
    Events answer = session().post(body);

    assertThat(answer.status()).isLessThan(500);
    assertThat(answer.errorCode()).isIn(-32700, -32600, -32601, -32602);
  }

  @Test
  void whatIsSaidToToolgateDoesNotReachTheServer() {
    String seen =
        session()
            .request(
                "tools/call",
                """
                {'name':'echo','requestState':'x','inputResponses':{},'task':{},'vendor':1,
                 '_meta':{'dev.toolgate/sender':'7','io.modelcontextprotocol/clientCapabilities':{},'k':2}}""")
            .text();

    assertThat(Json.readObject(seen).<JsonNode>without("arguments"))
        .isEqualTo(json("{'name':'echo','vendor':1,'_meta':{'k':2}}"));
  }

  @Test
  void sessionWorksOnlyForItsConnectionAndUntilItIsDeleted() {
    Mcp client = session();
    Events stream = client.listen();

    assertThat(ping(Mcp.bare(gateway, "agent"))).isEqualTo(400);
    assertThat(ping(client.with(MCP_PROTOCOL_VERSION, "1999-01-01"))).isEqualTo(400);
    assertThat(ping(client.with(MCP_SESSION_ID, "0".repeat(32)))).isEqualTo(404);
    assertThat(ping(client.as("other"))).isEqualTo(404);
    assertThat(client.as("other").send("DELETE", "").status()).isEqualTo(404);
    assertThat(client.send("DELETE", "").status()).isEqualTo(200);
    assertThat(ping(client)).isEqualTo(404);
    assertThat(stream.rest()).noneMatch(message -> message.has("id"));
  }

  @Test
  void idleSessionExpiresAndOneInUseDoesNot() {
    Mcp idle = session();
    Mcp used = session();
    gateway.clock().advance(ClientSessions.IDLE.minus(Duration.ofHours(1)));
    assertThat(ping(used)).isEqualTo(200);
    gateway.clock().advance(Duration.ofHours(2));

    assertThat(ping(idle)).isEqualTo(404);
    gateway.bean(ClientSessions.class).expire();
    assertThat(ping(used)).isEqualTo(200);
    assertThat(stored()).isEqualTo(1);
  }

  @Test
  void pastTheLimitTheLeastRecentlyUsedSessionMakesRoom() {
    Mcp oldest = Mcp.session(gateway, "other", "{}");
    String id = oldest.headers().get(MCP_SESSION_ID);
    String copies =
        """
        INSERT INTO mcp_session
        WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
        SELECT 'copy' || i, connection, revision, '{}', NULL, '{}', 0, seen_at + 1 FROM n, mcp_session WHERE id = ?""";
    gateway.execute(copies, ClientSessions.MOST_PER_CONNECTION, id);
    int before = stored();

    assertThat(ping(Mcp.session(gateway, "other", "{}"))).isEqualTo(200);
    assertThat(ping(oldest)).isEqualTo(404);
    assertThat(stored()).isEqualTo(before);
  }

  @Test
  void thousandAbandonedSessionsLeaveNoThreadOrProcess() {
    Runnable abandon = () -> session().listen().close();
    for (int i = 0; i < 20; i++) {
      abandon.run(); // Pools start their threads on first use.
    }
    Set<ProcessHandle> servers = fixtureServers();
    long threads = gatewayThreads();

    for (int i = 0; i < 1000; i++) {
      abandon.run();
    }

    assertThat(fixtureServers()).isNotEmpty().isSubsetOf(servers);
    soon().untilAsserted(() -> assertThat(gatewayThreads()).isLessThanOrEqualTo(threads));
  }

  @Test
  void cancellationReachesTheServerFromTheCallersSessionOnly() {
    Mcp client = session();
    Events call = client.post(HANG.formatted("cancelled"));
    call.next();

    assertThat(session().post(CANCEL).status()).isEqualTo(202);
    assertThat(Fixture.cancelled(gateway, "cancelled")).isFalse();
    client.post(CANCEL);

    assertThat(call.rest()).isEmpty();
    soon().until(() -> Fixture.cancelled(gateway, "cancelled"));
  }

  @Test
  void disconnectDoesNotCancelACallThatRuns() {
    Mcp client = session();
    try (Events call = client.post(HANG.formatted("dropped"))) {
      call.next();
    }
    client.call("test_tool_with_progress").result();

    assertThat(Fixture.cancelled(gateway, "dropped")).isFalse();
    client.post(CANCEL);
    soon().until(() -> Fixture.cancelled(gateway, "dropped"));
  }

  @Test
  void clientThatTakesOnlyJsonGetsNoStream() {
    Events call = session().with("Accept", "application/json").call("test_tool_with_progress");

    assertThat(call.header("Content-Type")).isEqualTo("application/json");
    assertThat(call.rest()).hasSize(1);
  }

  private static Mcp session() {
    return Mcp.session(gateway, "agent", "{}");
  }

  private static int ping(Mcp client) {
    return client.request("ping", "{}").status();
  }

  private static int stored() {
    return gateway.selectOne(int.class, "SELECT count(*) FROM mcp_session");
  }

  /** The JVM's other descendants include shared browsers, which start processes as they please. */
  private static Set<ProcessHandle> fixtureServers() {
    return ProcessHandle.current()
        .descendants()
        .filter(process -> process.info().commandLine().orElse("").contains("fixture/server.mjs"))
        .collect(Collectors.toSet());
  }

  /** Counts threads, leaving out those of the test's own HTTP client. */
  private static long gatewayThreads() {
    return Stream.of(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 0))
        .filter(
            thread ->
                !thread.getThreadName().matches("HttpClient.*|ForkJoin.*|awaitility.*|Thread-\\d+"))
        .count();
  }
}
