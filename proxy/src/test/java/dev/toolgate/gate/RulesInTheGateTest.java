package dev.toolgate.gate;

import static dev.toolgate.testing.TestClient.decision;
import static dev.toolgate.testing.TestClient.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.hooks.delivery.CallText;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Rules on two replicas that share PostgreSQL. {@code ApprovalContract} runs a budget on both
 * databases.
 */
class RulesInTheGateTest {
  private static final String ECHO = "mcp__up__echo";

  @AutoClose static final FakeUpstream UP = new FakeUpstream();

  private static final String YAML =
      """
      mcpServers:
        up: %s
      roles:
        clerk: [users.manage]
      users:
        boss: {role: owner, token: ${TOKEN_boss}}
        dev: {token: ${TOKEN_dev}}
        ann: {token: ${TOKEN_ann}}
        bob: {token: ${TOKEN_bob}}
        lee: {token: ${TOKEN_lee}}
        hr: {role: clerk, token: ${TOKEN_hr}}
      groups:
        finance: {members: [ann, bob, dev]}
      policies:
        refunds:
          approval: {secondFactor: optional, approvers: [lee]}
          rules:
            - {tool: echo, when: "args.n <= 100 && 'finance' in user.groups", action: allow}
            - {tool: echo, when: "args.n > 100", action: approve, approvers: [finance], quorum: 2, reason: Large refund}
            - {tool: echo, when: "args.n > 1000", action: approve, approvers: [lee], reason: Huge refund}
        thrifty:
          mode: auto
          rules: [{tool: echo, budget: {sum: args.n, max: 100, per: 1h}, action: deny}]
        mail:
          approval: {secondFactor: optional}
          rules: [{tool: echo, after: {tool: [look, "mcp__crm__*"], within: 5m}, action: approve, approvers: [ann]}]
      """
              .formatted(UP.entry())
          + Postgres.yaml();

  @AutoClose static final TestGateway FIRST = TestGateway.start(YAML);
  @AutoClose static final TestGateway SECOND = TestGateway.start(YAML);

  @BeforeAll
  static void awaitTools() {
    Stream.of(FIRST, SECOND)
        .forEach(gateway -> await().until(() -> gateway.client("mail").toolNames().contains(ECHO)));
  }

  private static Http.Response approve(String id, String user) {
    return FIRST.api("POST", "/approvals/" + id + "/approve", null, user);
  }

  @Test
  void eachMatchingRulesApproversMustAgreeAndNobodyElseMay() {
    TestClient agent = FIRST.client("refunds");
    assertThat(agent.status(ECHO, "{\"n\": 99.5}")).isEqualTo("ran");
    JsonNode held = agent.call(ECHO, "{\"n\": 5000}");
    String id = decision(held).path("id").asText();
    assertThat(text(held))
        .contains(
            "2 from finance and 1 from lee", "Large refund. Huge refund.", "put to ann, bob, lee");
    assertThat(Stream.of("boss", "dev", "hr").map(user -> approve(id, user).status()))
        .containsExactly(403, 403, 404);
    JsonNode item = approve(id, "ann").json();
    assertThat(CallText.of(item, 1000, text -> text).text())
        .contains(
            "Why: Large refund. Huge refund.",
            "Needs: 2 from finance and 1 from lee (ann, bob, lee)");
    assertThat(approve(id, "lee").json().path("status").asText()).isEqualTo("pending");
    assertThat(agent.pending(ECHO, "{\"n\": 5000}")).isEqualTo(id);

    assertThat(
            Http.send("GET", FIRST.url() + "/approvals/" + id, null, FIRST.signedIn("bob")).text())
        .contains(
            "2 from finance and 1 from lee must agree",
            "It needs 1 more from finance.",
            "Large refund",
            "data-allow");
    approve(id, "bob");
    assertThat(SECOND.client("refunds").status(ECHO, "{\"n\": 5000}")).isEqualTo("ran");
    assertThat(FIRST.api("GET", "/approvals", null, "ann").text()).contains(id);
    assertThat(FIRST.api("GET", "/approvals", null, "hr").text()).doesNotContain(id);
  }

  @Test
  void thePolicysOwnApproversCanBeNamedToo() {
    String id = FIRST.client("refunds").pending("mcp__up__reply", "{}");
    assertThat(approve(id, "boss").json().path("detail").asText()).contains("someone from lee");
    assertThat(FIRST.api("GET", "/approvals?status=pending", null, "lee").text()).contains(id);
    assertThat(approve(id, "lee").json().path("status").asText()).isEqualTo("approved");
  }

  @Test
  void whoeverManagesUsersCannotMakeThemselvesAnApprover() {
    FIRST.api("PUT", "/groups/legal", "{\"members\": [\"lee\"]}");
    assertThat(
            FIRST
                .api("PUT", "/policies/contracts", "{\"approval\": {\"approvers\": [\"legal\"]}}")
                .status())
        .isLessThan(300);
    assertThat(FIRST.api("PUT", "/groups/legal", "{\"members\": [\"hr\"]}", "hr").status())
        .isEqualTo(403);
    assertThat(
            FIRST
                .api("PUT", "/policies/contracts", "{\"approval\": {\"approvers\": [\"legl\"]}}")
                .text())
        .contains("no user or group is named");
  }

  @Test
  void aBudgetHoldsForConcurrentCallsOnBothReplicas() {
    List<TestClient> agents = List.of(FIRST.client("thrifty"), SECOND.client("thrifty"));
    List<CompletableFuture<JsonNode>> calls =
        IntStream.range(0, 16)
            .mapToObj(i -> agents.get(i % 2).callAsync(ECHO, "{\"n\": 30, \"text\": \"budgeted\"}"))
            .toList();
    assertThat(calls.stream().map(call -> decision(call.join()).path("status").asText("ran")))
        .containsOnly("ran", "denied");
    assertThat(UP.calls("budgeted")).hasSize(3);
    assertThat(Stream.of(-90, 11, 10).map(n -> agents.get(0).status(ECHO, "{\"n\": " + n + "}")))
        .containsExactly("ran", "denied", "ran");
  }

  @Test
  void anApprovalDoesNotCoverWhatALaterReadCallsFor() {
    TestClient agent = FIRST.client("mail");
    String earlier = agent.pending(ECHO, "{}");
    approve(earlier, "dev");
    assertThat(SECOND.client("mail").status("mcp__up__look", "{\"path\": \"/srv/inbox\"}"))
        .isEqualTo("ran");
    JsonNode held = decision(agent.call(ECHO, "{}"));
    assertThat(held.path("approvers").toString()).isEqualTo("[\"ann\"]");
    Stream.of(FIRST, SECOND).forEach(gateway -> gateway.clock().advance(Duration.ofMinutes(6)));
    assertThat(decision(agent.call(ECHO, "{}")).path("approvers").toString()).contains("dev");
  }
}
