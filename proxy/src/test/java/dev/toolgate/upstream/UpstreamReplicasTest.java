package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamFixture.SESSIONS;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.Postgres;
import org.junit.jupiter.api.Test;

/** Two gateways that share PostgreSQL. */
class UpstreamReplicasTest {
  @Test
  void aServerAndItsPinsAreShared() {
    String database = Postgres.yaml();
    try (UpstreamRig one = new UpstreamRig(database);
        UpstreamRig two = new UpstreamRig(database)) {
      one.add("web", UpstreamFixture.http(SESSIONS, "/mcp"));
      soon()
          .until(
              () ->
                  two.gateway.ready("web") && one.fixture("web").received("GET /mcp").size() == 2);

      one.call("web", "mutate", "{'text':'other'}");
      soon().until(() -> one.tool("web", "echo").withheld() && two.tool("web", "echo").withheld());
      assertThat(two.gateway.api("GET", "/audit?type=tool_changed", null).json().path("items"))
          .hasSize(1);

      two.gateway.api("POST", "/servers/web/accept-tools", "{}");
      soon().until(() -> !one.tool("web", "echo").withheld());
      assertThat(text(one.call("web", "echo", "{}"))).isEqualTo("echo");

      two.gateway.api("DELETE", "/servers/web", null);
      soon().until(() -> one.tool("web", "echo") == null);
    }
  }
}
