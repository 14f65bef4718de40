package dev.toolgate.access.oauth;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.connection;
import static dev.toolgate.access.Office.ok;
import static dev.toolgate.access.Office.status;
import static dev.toolgate.access.Office.statusOfMe;
import static dev.toolgate.access.Office.user;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.Connection;
import dev.toolgate.access.Connections;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.testing.Http;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
  private final App app = App.registered(App.CALLBACK);

  private static Connection holder(JsonNode tokens) {
    return connection(tokens.path("access_token").asText());
  }

  private static void assertRefused(Http.Response reply, String error) {
    assertThat(reply.json().path("error").asText()).as(reply.text()).isEqualTo(error);
    assertThat(reply.status()).isEqualTo(error.equals("invalid_client") ? 401 : 400);
  }

  @Test
  void aGrantIsAConnectionOfItsUserWithWhatTheyChose() {
    Http.Response reply = app.exchange(app.code("keeper"));
    assertThat(reply.header("Cache-Control")).isEqualTo("no-store");
    JsonNode tokens = reply.json();
    assertThat(tokens.path("scope").asText()).isEqualTo("read");
    Connection granted = holder(tokens);
    assertThat(granted.user()).isEqualTo("keeper");
    assertThat(granted.policy().name()).isEqualTo("shared");
    assertThat(granted.scopes()).containsExactly(ToolKind.READ);
    assertThat(granted.reaches("vault")).isFalse();
    assertThat(ok("GET", "/connections/" + granted.name(), null, "keeper").path("client").asText())
        .isEqualTo("My App");

    assertThat(statusOfMe("Authorization", "Bearer " + tokens.path("access_token").asText()))
        .isEqualTo(401);
    assertThat(connection(tokens.path("refresh_token").asText())).isNull();
    assertThat(status("POST", "/connections/" + granted.name() + "/token", null, "keeper"))
        .isEqualTo(409);
  }

  @Test
  void aCodeNeedsItsClientVerifierRedirectAndResource() {
    String code = app.code("dev");
    assertRefused(app.exchange(code, "code_verifier", "x".repeat(43)), "invalid_grant");
    assertRefused(app.exchange(code, "code_verifier", App.CHALLENGE), "invalid_grant");
    assertRefused(app.exchange(code, "code_verifier", null), "invalid_request");
    assertRefused(
        app.exchange(code, "redirect_uri", "http://127.0.0.1:1/callback"), "invalid_grant");
    assertRefused(
        app.exchange(code, "client_id", App.registered(App.CALLBACK).id()), "invalid_grant");
    assertRefused(app.exchange(code, "client_id", "unknown"), "invalid_client");
    assertRefused(app.exchange(code, "resource", "https://other.example/mcp"), "invalid_target");
    assertRefused(app.exchange(code, "grant_type", "password"), "unsupported_grant_type");
    assertRefused(App.post("token", "code=%zz"), "invalid_request");
    assertRefused(App.post("token", null), "invalid_request");
    assertThat(app.exchange(code, "resource", "HTTP://LOCALHOST:" + GATEWAY.port() + "/").status())
        .isEqualTo(200);
  }

  @Test
  void aCodeIsShortLivedAndASecondUseEndsTheGrant() {
    String code = app.code("dev");
    JsonNode tokens = app.exchange(code).json();
    assertThat(holder(tokens)).isNotNull();
    assertRefused(app.exchange(code), "invalid_grant");
    assertThat(holder(tokens)).isNull();

    String late = app.code("dev");
    GATEWAY.clock().advance(Duration.ofMinutes(2));
    assertRefused(app.exchange(late), "invalid_grant");
  }

  @Test
  void refreshKeepsTheIdentityAndAnyEarlierTokenEndsTheGrant() {
    JsonNode first = app.signIn("dev");
    String identity = holder(first).identity();
    GATEWAY.clock().advance(Duration.ofHours(1));
    assertThat(holder(first)).isNull();
    JsonNode second = app.refresh(first).json();
    GATEWAY.clock().advance(Duration.ofSeconds(10));
    JsonNode third = app.refresh(second).json();
    assertThat(holder(third).identity()).isEqualTo(identity);

    assertRefused(app.refresh(first), "invalid_grant");
    assertThat(holder(third)).isNull();
    assertRefused(app.refresh(third), "invalid_grant");
    GATEWAY.audited("admin_change", "a refresh token was used twice");
  }

  @Test
  void parallelRefreshesGetOneNewTokenForTenSeconds() {
    JsonNode first = app.signIn("dev");
    JsonNode second = app.refresh(first).json();
    assertThat(second.get("refresh_token")).isNotEqualTo(first.get("refresh_token"));
    for (JsonNode held : List.of(first, second, first)) {
      JsonNode reply = app.refresh(held).json();
      assertThat(reply.get("refresh_token")).isEqualTo(second.get("refresh_token"));
      assertThat(holder(reply)).isNotNull();
    }
    GATEWAY.clock().advance(Duration.ofSeconds(10));
    assertRefused(app.refresh(first), "invalid_grant");
    assertThat(holder(second)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"access_token", "refresh_token"})
  void itsOwnClientRevokesAGrantByEitherToken(String kind) {
    JsonNode tokens = app.signIn("dev");
    String form = "token=" + tokens.path(kind).asText() + "&client_id=";
    assertThat(App.post("revoke", form + App.registered(App.CALLBACK).id()).status())
        .isEqualTo(200);
    assertThat(holder(tokens)).isNotNull();
    assertThat(App.post("revoke", form + app.id()).status()).isEqualTo(200);
    assertThat(holder(tokens)).isNull();
    assertRefused(app.refresh(tokens), "invalid_grant");
  }

  @Test
  void aGrantEndsWithItsConnectionItsUserOrNinetyIdleDays() {
    JsonNode revoked = app.signIn("dev");
    ok("DELETE", "/connections/" + holder(revoked).name(), null, "dev");
    assertThat(holder(revoked)).isNull();
    assertRefused(app.refresh(revoked), "invalid_grant");

    String user = user("admin");
    JsonNode disabled = app.signIn(user);
    String unexchanged = app.code(user);
    ok("PUT", "/users/" + user, "{'role': 'admin', 'disabled': true}", "boss");
    ok("PUT", "/users/" + user, "{'role': 'admin'}", "boss");
    assertThat(holder(disabled)).isNull();
    assertRefused(app.refresh(disabled), "invalid_grant");
    assertRefused(app.exchange(unexchanged), "invalid_grant");

    JsonNode idle = app.signIn("dev");
    String name = holder(idle).name();
    GATEWAY.clock().advance(Duration.ofDays(90));
    assertRefused(app.refresh(idle), "invalid_grant");
    bean(Revocations.class).endExpired();
    assertThat(bean(Connections.class).byName(name)).isNull();
  }

  @Test
  void aConfidentialClientNeedsItsSecret() {
    JsonNode client =
        App.register(
                "{'redirect_uris': ['"
                    + App.CALLBACK
                    + "'], 'token_endpoint_auth_method': 'client_secret_basic'}")
            .json();
    App confidential = new App(client.path("client_id").asText(), App.CALLBACK);
    String secret = client.path("client_secret").asText();
    String code = confidential.code("dev");
    assertRefused(confidential.exchange(code), "invalid_client");
    assertRefused(confidential.exchange(code, "client_secret", "wrong"), "invalid_client");
    JsonNode tokens = confidential.exchange(code, "client_secret", secret).json();

    String form = "grant_type=refresh_token&refresh_token=" + tokens.path("refresh_token").asText();
    String basic =
        Base64.getEncoder().encodeToString((confidential.id() + ":" + secret).getBytes(UTF_8));
    assertRefused(App.post("token", form, "Authorization", "Basic !"), "invalid_client");
    assertThat(holder(App.post("token", form, "Authorization", "Basic " + basic).json()))
        .isNotNull();
  }
}
