package dev.toolgate.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.origin.HostCheck;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestGateway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every route has in common. */
class ApiTest {
  @AutoClose
  static final TestGateway GATEWAY = TestGateway.start("publicUrl: https://gate.example.com");

  @Test
  void anUnknownRouteIsAProblem() {
    Http.Response response = GATEWAY.api("GET", "/nothing", null);
    assertThat(response.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(response.json().path("status").asInt()).isEqualTo(404);
    assertThat(GATEWAY.api("PATCH", "/servers", "{}").status()).isEqualTo(405);
    // Clients probe for this before they fall back, and read a 401 as a failed sign-in.
    String probe = GATEWAY.url() + "/.well-known/openid-configuration";
    assertThat(Http.send("GET", probe, null).status()).isEqualTo(404);
  }

  @Test
  void aForeignOriginIsRefused() {
    assertThat(
            Http.send(
                    "GET", GATEWAY.url() + "/api/v1/audit", null, "Origin", "https://other.example")
                .status())
        .isEqualTo(403);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1,,true",
    "127.0.0.1,,true",
    "[::1]:80,,true",
    "GATE.example.com,https://gate.example.com,true",
    "localhost:8750,http://localhost:6274,true",
    "other.example,,false",
    "other.example,http://other.example,false",
    "localhost,null,false",
    "localhost.other.example,,false",
    "localhost,http://localhost:80@other.example,false",
    "192.0.2.1,,false",
    ",,false"
  })
  void onlyTheGatewaysOwnNamesPassTheHostCheck(String host, String origin, boolean allowed) {
    assertThat(GATEWAY.bean(HostCheck.class).allows(host, origin)).isEqualTo(allowed);
  }
}
