package dev.toolgate.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn;
import dev.toolgate.json.Json;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MonitoringTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String POLICY = "\npolicies:\n  agent: {mode: acceptEdits}";

  @AutoClose static final FakeUpstream UP = new FakeUpstream();
  @AutoClose private final Receiver collector = new Receiver();

  @Test
  void metricsCountVerdictsByStageAndShowPendingRequestsAndServers() {
    try (TestGateway gateway = TestGateway.start("mcpServers:\n  up: " + UP.entry() + POLICY)) {
      TestClient agent = gateway.client("agent");
      agent.call("mcp__up__look", "{}");
      agent.call("mcp__up__look", "{\"path\": \"/etc/shadow\"}");
      agent.call("mcp__up__echo", "{}");
      assertThat(
              Http.send("GET", gateway.url() + "/health", null, "Origin", "https://other.example")
                  .status())
          .isEqualTo(200);
      assertThat(Http.send("GET", gateway.url() + "/metrics", null).text().lines())
          .contains(
              "toolgate_verdicts_total{stage=\"forward\",verdict=\"ok\"} 1.0",
              "toolgate_verdicts_total{stage=\"firewall\",verdict=\"denied\"} 1.0",
              "toolgate_verdicts_total{stage=\"approval\",verdict=\"pending\"} 1.0",
              "toolgate_upstream_latency_seconds_count{server=\"up\"} 1",
              "toolgate_approvals_pending 1.0",
              "toolgate_upstream_state{server=\"up\",state=\"ready\"} 1.0");
    }
  }

  @Test
  void aSpanContinuesTheCallersTraceAndTheUpstreamContinuesIt() {
    collector.script = request -> new StandIn.Reply(collector.requests.size() > 1 ? 200 : 503, "");
    String yaml =
        "traces: {endpoint: \""
            + collector.url()
            + "\"}\npublicUrl: https://gate.example.com\nmcpServers:\n  up: "
            + UP.entry()
            + POLICY;
    try (TestGateway gateway = TestGateway.start(yaml)) {
      gateway
          .client(
              "agent", "traceparent", "00-" + TRACE + "-00f067aa0ba902b7-01", "tracestate", "v=1")
          .call("mcp__up__look", "{\"text\": \"traced\"}");
      assertThat(
              Stream.of("nobody", "dev", "boss")
                  .map(user -> gateway.send("GET", "/metrics", null, user).status()))
          .containsExactly(401, 403, 200);
    }
    assertThat(collector.with("/v1/traces"))
        .map(request -> request.headers.get("User-Agent"))
        .as("the gateway's own client, which tries again")
        .containsOnly("toolgate")
        .hasSizeGreaterThan(1);
    String[] sent =
        Json.read(UP.calls("traced").get(0)).at("/params/_meta/traceparent").asText().split("-");
    assertThat(sent[1]).isEqualTo(TRACE);
    assertThat(UP.calls("traced").get(0)).contains("\"tracestate\":\"v=1\"");
    assertThat(sent[2]).isNotEqualTo("00f067aa0ba902b7");
    assertThat(
            collector.with("/v1/traces").stream()
                .skip(1)
                .map(request -> HexFormat.of().formatHex(request.body))
                .collect(joining()))
        .contains(TRACE, sent[2], "00f067aa0ba902b7", hex("tools/call mcp__up__look"))
        .doesNotContain(hex("traced"));
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(UTF_8));
  }
}
