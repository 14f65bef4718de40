package dev.toolgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.access.sso.SingleSignOn;
import dev.toolgate.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** npm's {@code oidc-provider}, as {@code provider.mjs} sets it up. */
public final class IdentityProvider implements AutoCloseable {
  private final Process process;
  private final String issuer;

  public IdentityProvider() {
    try {
      process =
          new ProcessBuilder("node", Peers.NODE_DIR.resolve("provider.mjs").toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      issuer = "http://127.0.0.1:" + process.inputReader(UTF_8).readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The {@code sso} key, with these further members. */
  public String yaml(String more) {
    return "sso: {issuer: '%s', clientId: toolgate, clientSecret: 'the client secret: 100%%', name: Example ID, %s}\n"
        .formatted(issuer, more);
  }

  /**
   * Follows a provider's redirects as a browser would, and returns the first address at the
   * gateway. The subject is typed into the sign-in form, and is null for a provider that shows
   * none.
   */
  public static URI signIn(String start, String subject, TestGateway gateway) throws Exception {
    HttpClient browser =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build();
    URI url = URI.create(start);
    while (url.getPort() != gateway.port()) {
      HttpResponse<String> page =
          browser.send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString());
      assertThat(page.statusCode()).as(page.body()).isLessThan(400);
      url =
          page.statusCode() == 200 && subject != null
              ? URI.create(url + "?login=" + subject)
              : url.resolve(page.headers().firstValue("Location").orElseThrow());
    }
    return url;
  }

  public void register(TestGateway gateway) {
    Http.send(
        "PUT", issuer + "/client", "http://localhost:" + gateway.port() + SingleSignOn.CALLBACK);
  }

  public void person(String subject, String email, boolean verified, String... groups) {
    Http.send(
        "PUT",
        issuer + "/people/" + subject,
        Json.text(
            Json.object()
                .put("email", email)
                .put("email_verified", verified)
                .set("groups", Json.array(List.of(groups)))));
  }

  public void remove(String subject) {
    Http.send("DELETE", issuer + "/people/" + subject, null);
  }

  public void fault(String fault) {
    Http.send("PUT", issuer + "/fault", fault);
  }

  @Override
  public void close() {
    Peers.kill(process);
  }
}
