package dev.toolgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.limits.Limits;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ApprovalsCommandTest {
  @AutoClose static final FakeUpstream UP = new FakeUpstream();

  @AutoClose
  static final TestGateway GATEWAY =
      TestGateway.start(
          "mcpServers:\n  up: "
              + UP.entry()
              + "\npolicies:\n  agent: {approval: {secondFactor: optional}}");

  @Test
  void watchAsksAboutEachRequestInTurnAndShowsNoEscapeSequence() {
    TestClient agent = GATEWAY.client("agent");
    String first =
        agent.pending("mcp__up__echo", "{\"text\": \"one\\u001b[2J\\n  why     forged\"}");
    String second = agent.pending("mcp__up__echo", "{\"text\": \"two\"}");
    String deepest = "[".repeat(Limits.JSON_DEPTH - 3) + "]".repeat(Limits.JSON_DEPTH - 3);
    String third = agent.pending("mcp__up__echo", "{\"deep\": " + deepest + "}");
    String fourth = agent.pending("mcp__up__echo", "{\"text\": \"four\"}");
    assertThat(Peers.cli(GATEWAY, "dev", "", "approvals").out())
        .contains(first, second, "mcp__up__echo");

    Peers.Run watch =
        Peers.cli(GATEWAY, "dev", "what?\nalways\nn\nnot today\n", "approvals", "watch");

    assertThat(watch.out().lines())
        .containsExactly("Request " + first + " is approved.", "Request " + second + " is denied.");
    assertThat(watch.err())
        .contains("one‹U+001B›[2J", "|     why     forged")
        .doesNotContain("\u001b");
    assertThat(TestClient.text(agent.call("approval_wait", "{\"id\": \"" + second + "\"}")))
        .contains("not today");
    assertThat(Peers.cli(GATEWAY, "dev", "", "approvals", "approve", third, fourth).out().lines())
        .containsExactly(
            "Request " + third + " is approved.", "Request " + fourth + " is approved.");
    assertThat(Peers.cli(GATEWAY, "dev", "", "approvals", "allowances").out())
        .contains("always", "mcp__up__echo");
    assertThat(
            Peers.cli(
                    GATEWAY,
                    "boss",
                    "",
                    "audit",
                    "--type",
                    "permission_denied",
                    "--text",
                    second,
                    "--format",
                    "csv")
                .out()
                .lines())
        .hasSize(2)
        .last()
        .asString()
        .contains("not today");
  }

  @Test
  void aBatchGoesOnPastASettledRequestWhichThenShowsItsAnswer() {
    TestClient agent = GATEWAY.client("agent");
    String settled = agent.pending("mcp__up__echo", "{\"text\": \"5\", \"n\": 5}");
    String waiting = agent.pending("mcp__up__echo", "{\"text\": \"waiting\"}");
    GATEWAY.approve(settled);

    Peers.Run run = Peers.cli(GATEWAY, "dev", "", "approvals", "deny", settled, waiting);

    assertThat(run.exit()).isOne();
    assertThat(run.out().lines())
        .containsExactly(
            "Request " + settled + " was skipped: it is already approved.",
            "Request " + waiting + " is denied.");
    assertThat(Peers.cli(GATEWAY, "dev", "", "approvals", "show", settled).out())
        .contains("text: \"5\"", "n: 5", "server's own words: The echo", "allowed by boss, at 2");
  }

  @Test
  void aRefusalIsOneLine() {
    Peers.Run run = Peers.cli(GATEWAY, "dev", "", "approvals", "deny", "nothing");
    assertThat(run.exit()).isOne();
    assertThat(run.err().lines())
        .containsExactly("toolgate: There is no request nothing that you can see.");
  }
}
