package dev.toolgate.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.outbound.Network;
import dev.toolgate.outbound.OutboundHttp;
import dev.toolgate.testing.WebStandIn;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which addresses in a server's metadata are used. */
class OAuthHttpClientTest {
  @ParameterizedTest
  @CsvSource({
    "https://mcp.example.com/mcp, https://auth.example.com/token",
    "http://my_server:8000/mcp, http://my_server:8000/token",
    "http://127.0.0.1:1/mcp, http://localhost:2/token",
    "http://intranet.example/mcp, http://intranet.example:8443/token"
  })
  void anHttpsOrNeighbouringAddressIsUsed(URI server, String address) throws IOException {
    assertThat(OAuthHttpClient.checked(address, server)).hasToString(address);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://auth.example.com/",
        "http://mcp.example.com/",
        "https://localhost/",
        "http://127.0.0.1/",
        "javascript:alert(1)",
        "file:///x",
        "",
        "a b"
      })
  void anyOtherIsRefused(String address) {
    assertThatThrownBy(
            () -> OAuthHttpClient.checked(address, URI.create("https://mcp.example.com/mcp")))
        .hasMessageContaining("no public https address");
  }

  @Test
  void anAnswerPastOneMebibyteIsRefused() {
    WebStandIn.Handler ofUnstatedLength =
        request -> {
          request.exchange().sendResponseHeaders(200, 0);
          request.exchange().getResponseBody().write(new byte[2 << 20]);
        };
    try (WebStandIn server = new WebStandIn(ofUnstatedLength)) {
      URI url = URI.create(server.url("/").replace("127.0.0.1", "localhost"));
      assertThatThrownBy(
              () ->
                  new OAuthHttpClient(OutboundHttp.standalone(Network.system()))
                      .first(List.of(url), "issuer", url))
          .hasMessageContaining("larger than 1 MiB");
    }
  }
}
