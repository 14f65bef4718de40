package dev.toolgate.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which addresses in a server's metadata are used. Nothing is contacted. */
class WebTest {
  @ParameterizedTest
  @CsvSource({
    "https://mcp.example.com/mcp, https://auth.example.com/token",
    "http://127.0.0.1:1/mcp, http://localhost:2/token",
    "http://intranet.example/mcp, http://intranet.example:8443/token"
  })
  void anHttpsOrNeighbouringAddressIsUsed(URI server, String address) throws IOException {
    assertThat(Web.checked(address, server)).hasToString(address);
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
    assertThatThrownBy(() -> Web.checked(address, URI.create("https://mcp.example.com/mcp")))
        .hasMessageContaining("no public https address");
  }
}
