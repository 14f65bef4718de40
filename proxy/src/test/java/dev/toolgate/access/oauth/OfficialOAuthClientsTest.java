package dev.toolgate.access.oauth;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.actor;
import static dev.toolgate.access.Office.api;
import static dev.toolgate.access.Office.bean;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.toolgate.access.credential.Grants;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.testing.Peers;
import java.io.BufferedReader;
import java.io.Writer;
import java.net.URI;
import java.util.Set;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfficialOAuthClientsTest {
  @ParameterizedTest
  @CsvSource({"sdk, 127.0.0.1", "client, localhost"})
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void discoversRegistersSignsInCallsAndRefreshes(String which, String host) throws Exception {
    await().until(() -> api("GET", "/servers/up", null, "boss").text().contains("\"ready\""));
    String script = Peers.NODE_DIR.resolve("oauth-client.mjs").toString();
    Process node =
        new ProcessBuilder("node", script, which, "http://" + host + ":" + GATEWAY.port() + "/mcp")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader out = node.inputReader(UTF_8);
        Writer in = node.outputWriter(UTF_8)) {
      URI authorize = URI.create(out.readLine());
      assertThat(authorize.getPath()).isEqualTo(Consents.PATH);
      Consents consents = bean(Consents.class);
      ConsentStep.Ask ask =
          (ConsentStep.Ask) consents.review(actor("dev"), authorize.getRawQuery());
      in.append(
              consents.allow(actor("dev"), ask.ticket(), "shared", Set.of(ToolKind.READ), null)
                  + "\n")
          .flush();
      assertThat(out.readLine()).isEqualTo("approval_wait mcp__up__look");

      GATEWAY.clock().advance(Grants.ACCESS_LIFE);
      in.append("\n").flush();
      assertThat(out.readLine()).isEqualTo("ran refreshed");
    } finally {
      Peers.kill(node);
    }
  }
}
