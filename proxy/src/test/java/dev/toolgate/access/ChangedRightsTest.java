package dev.toolgate.access;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.UPSTREAM;
import static dev.toolgate.access.Office.api;
import static dev.toolgate.access.Office.enrol;
import static dev.toolgate.access.Office.ok;
import static dev.toolgate.access.Office.status;
import static dev.toolgate.access.Office.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.testing.TestClient;
import org.junit.jupiter.api.Test;

/** What a change of rights does to a client that is already connected. */
class ChangedRightsTest {
  private final String user = user("member");

  private TestClient connect(String mode) {
    await().until(() -> api("GET", "/servers/up", null, "boss").text().contains("\"ready\""));
    ok(
        "PUT",
        "/policies/" + user,
        "{'mode': '%s', 'offeredTo': ['%s']}".formatted(mode, user),
        "boss");
    JsonNode made = ok("PUT", "/connections/" + user, "{'policy': '" + user + "'}", user);
    return new TestClient(GATEWAY.url(), made.path("token").asText());
  }

  @Test
  void theVeryNextCallMeetsAWithdrawnOfferAndThenARevocation() {
    TestClient client = connect("auto");
    assertThat(client.status("mcp__up__echo", "{}")).isEqualTo("ran");
    ok("PUT", "/policies/" + user, "{'mode': 'auto'}", "boss");
    assertThat(TestClient.text(client.call("mcp__up__echo", "{\"text\": \"" + user + "\"}")))
        .contains("no longer offered");
    assertThat(UPSTREAM.calls("\"" + user + "\"")).isEmpty();

    ok("DELETE", "/connections/" + user, null, user);
    assertThat(client.post("{\"jsonrpc\": \"2.0\", \"id\": 9, \"method\": \"ping\"}").status())
        .isEqualTo(401);
  }

  @Test
  void aPasskeyApprovesOnlyTheCallThatWasShown() {
    SoftPasskey passkey = new SoftPasskey(GATEWAY.port());
    enrol(user, passkey);
    TestClient client = connect("default");
    String shown = client.pending("mcp__up__echo", "{\"text\": \"shown\"}");
    String other = client.pending("mcp__up__echo", "{\"text\": \"other\"}");
    JsonNode options = ok("POST", "/approvals/passkey-options", "{'ids': ['" + shown + "']}", user);
    String body = "{'passkey': " + passkey.get(options) + "}";

    assertThat(status("POST", "/approvals/" + other + "/approve", body, user)).isEqualTo(403);
    ok("POST", "/approvals/" + shown + "/approve", body, user);
    assertThat(client.status("mcp__up__echo", "{\"text\": \"shown\"}")).isEqualTo("ran");
  }
}
