package dev.toolgate.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import org.junit.jupiter.api.Test;

class SqlCallsTest {
  private static final String QUERY = "mcp__up__echo";

  private static String sql(String text) {
    return Json.object().put("sql", text).toString();
  }

  @Test
  void aQueryIsJudgedByItsStatements() {
    try (FakeUpstream up = new FakeUpstream()) {
      ObjectNode entry = (ObjectNode) Json.read(up.entry());
      entry.withObject("/tools/echo/arguments").put("sql", "sql");
      try (TestGateway gateway =
          TestGateway.start(
              "mcpServers: {up: "
                  + entry
                  + "}\npolicies:\n  careful: {mode: default}\n  open: {mode: auto}\n  looking: {mode: plan}\n")) {
        TestClient looking = gateway.client("looking");
        assertThat(looking.toolNames()).contains(QUERY);
        assertThat(looking.status(QUERY, sql("select 1"))).isEqualTo("ran");
        assertThat(looking.status(QUERY, sql("insert into t values (1)"))).isEqualTo("denied");

        String id = gateway.client("careful").pending(QUERY, sql("delete from users where id = 1"));
        assertThat(gateway.approval(id).at("/facts/sql/operations").toString())
            .isEqualTo("[{\"verb\":\"delete\",\"tables\":[\"users\"]}]");

        TestClient open = gateway.client("open");
        assertThat(open.status(QUERY, sql("drop table a"))).isNotEqualTo("ran");
        assertThat(up.calls("drop table")).isEmpty();
        assertThat(open.status(QUERY, "{\"sql\": \"drop table a\", \"confirm\": true}"))
            .isEqualTo("ran");
      }
    }
  }
}
