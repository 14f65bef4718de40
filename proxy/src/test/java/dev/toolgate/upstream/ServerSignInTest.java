package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClock.soon;
import static dev.toolgate.upstream.UpstreamRig.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.audit.Redactor;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.IdentityProvider;
import dev.toolgate.testing.TestClient;
import dev.toolgate.upstream.oauth.Credentials;
import dev.toolgate.upstream.oauth.ServerGrants;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** OAuth to a server, with oidc-provider as its authorization server. */
class ServerSignInTest {
  @AutoClose
  private static final UpstreamRig rig =
      new UpstreamRig(
          """
            users:
              boss: {role: owner, token: ${TOKEN_boss}}
              peer: {role: admin, token: ${TOKEN_peer}}
              dev: {role: member, token: ${TOKEN_dev}}
            connections:
              of-dev: {user: dev, policy: full, token: ${TOKEN_of-dev}}
              of-peer: {user: peer, policy: full, token: ${TOKEN_of-peer}}
            """);

  @AutoClose
  private static final UpstreamFixture guarded =
      UpstreamFixture.serve("guarded.mjs", "2025-06-18", "/mcp");

  /** Follows the redirects as a browser would, and returns the route of the callback. */
  private static String authorize(String server) throws Exception {
    return authorize(server, "boss");
  }

  private static String authorize(String server, String user) throws Exception {
    Http.Response begun = rig.gateway.api("POST", "/servers/" + server + "/sign-in", null, user);
    assertThat(begun.status()).as(begun.text()).isEqualTo(200);
    URI url = IdentityProvider.signIn(begun.json().path("url").asText(), null, rig.gateway);
    return "/server-sign-in?" + url.getRawQuery();
  }

  private static void signIn(String server, ObjectNode entry) throws Exception {
    assertThat(rig.add(server, entry).path("error").asText()).endsWith("sign-in needed");
    Http.Response finished = rig.gateway.api("GET", authorize(server), null);
    assertThat(finished.status()).as(finished.text()).isEqualTo(303);
    soon().until(() -> rig.item(server).path("status").asText().equals("ready"));
  }

  @Test
  void aRegisteredClientSignsInRefreshesAndIsToldWhenThatEnds() throws Exception {
    signIn("tracker", guarded.entry());
    assertThat(rig.item("tracker").path("signInNeeded").asBoolean()).isFalse();
    rig.gateway.audited("admin_change", "signed in to server tracker");

    rig.call("tracker", "http", "{'act':'expire'}");
    assertThat(text(rig.call("tracker", "echo", "{'text':'refreshed'}"))).isEqualTo("refreshed");
    assertThat(guarded.received("\"refreshed\"")).hasSize(1);

    rig.call("tracker", "http", "{'act':'revoke'}");
    assertThat(rig.call("tracker", "echo", "{}")).isInstanceOf(Outcome.NotSent.class);
    soon().until(() -> rig.item("tracker").path("signInNeeded").asBoolean());
  }

  @Test
  void replicasShareOneRefreshOfAConfiguredClient() throws Exception {
    ObjectNode entry = guarded.entry().deepCopy();
    entry.putObject("oauth").put("clientId", "known").put("clientSecret", "the-known-secret");
    signIn("shared", entry);
    ServerConfig server = rig.gateway.bean(Settings.class).current().servers().get("shared");
    rig.gateway.clock().advance(Duration.ofHours(1));

    List<Callable<String>> replicas =
        Collections.nCopies(
            8,
            () -> {
              Credentials credentials =
                  new Credentials(server, null, rig.gateway.bean(ServerGrants.class));
              credentials.renew();
              return credentials.accessToken();
            });
    ExecutorService threads = Executors.newCachedThreadPool();
    Set<String> tokens = new HashSet<>();
    for (var token : threads.invokeAll(replicas)) {
      tokens.add(token.get());
    }
    threads.shutdown();
    assertThat(guarded.received("granted refresh_token to known")).hasSize(1);
    ObjectNode echoed = Json.object().put("text", tokens.iterator().next());
    assertThat(rig.gateway.bean(Redactor.class).redactResult(echoed, text -> text))
        .isEqualTo(Json.object().put("text", Redactor.MASK));
    assertThat(tokens).doesNotContainNull().hasSize(1);
    List<String> stored = rig.gateway.select(String.class, "SELECT sealed FROM server_grants");
    assertThat(stored.toString()).doesNotContain(tokens.iterator().next(), "the-known-secret");
  }

  @Test
  void aCallbackWorksOnceInTimeForItsAdminAndItsIssuer() throws Exception {
    rig.add("strict", guarded.entry());
    assertThat(rig.gateway.api("POST", "/servers/strict/sign-in", null, "dev").status())
        .isEqualTo(403);
    assertThat(
            rig.gateway
                .api("GET", authorize("strict").replaceFirst("iss=[^&]*", "iss=other"), null)
                .text())
        .contains("not from the server's authorization server");
    assertThat(
            rig.gateway
                .api("GET", authorize("strict").replaceFirst("&iss=[^&]*", ""), null)
                .status())
        .isEqualTo(403);
    String late = authorize("strict");
    rig.gateway.clock().advance(Duration.ofMinutes(11));
    assertThat(rig.gateway.api("GET", late, null).status()).isEqualTo(403);

    String callback = authorize("strict");
    assertThat(
            Stream.of("peer", "boss", "boss")
                .map(user -> rig.gateway.api("GET", callback, null, user).status()))
        .containsExactly(403, 303, 403);
  }

  @Test
  void aTokenDoesNotFollowItsEntryToAnotherUrl() throws Exception {
    signIn("moving", guarded.entry());
    rig.add("moving", Json.object().put("url", guarded.url("/other")));
    assertThat(guarded.received("/other")).containsOnly("/other undefined");
    assertThat(rig.gateway.api("POST", "/servers/moving/sign-in", null).text())
        .contains("for another resource");
  }

  @Test
  void aRefusedHeaderIsNoReasonToSignIn() {
    ObjectNode entry = guarded.entry().deepCopy();
    entry.putObject("headers").put("authorization", "Bearer wrong-token");
    JsonNode item = rig.add("keyed", entry);
    assertThat(item.path("error").asText()).contains("refused the credentials");
    assertThat(item.path("signInNeeded").asBoolean()).isFalse();
  }

  @Test
  void eachUserSignsInWithTheirOwnAccountAndNeverFallsBackToAnother() throws Exception {
    signIn("own", guarded.entry());
    ObjectNode entry = guarded.entry().deepCopy();
    entry.putObject("oauth").put("perUser", true);
    assertThat(rig.add("own", entry).path("status").asText()).isEqualTo("idle");
    TestClient dev = rig.gateway.client("of-dev");
    TestClient peer = rig.gateway.client("of-peer");
    assertThat(dev.status("mcp__own__echo", "{}")).isEqualTo("sign_in_required");

    String callback = authorize("own", "dev");
    assertThat(rig.gateway.api("GET", callback, null, "peer").status()).isEqualTo(403);
    assertThat(rig.gateway.api("GET", callback, null, "dev").status()).isEqualTo(303);
    assertThat(dev.status("mcp__own__echo", "{}")).isEqualTo("ran");
    assertThat(peer.status("mcp__own__echo", "{}")).isEqualTo("sign_in_required");

    rig.gateway.api("GET", authorize("own", "peer"), null, "peer");
    dev.call("mcp__own__http", "{\"act\":\"expire\"}");
    assertThat(dev.status("mcp__own__echo", "{}")).as("with a refreshed token").isEqualTo("ran");
    dev.call("mcp__own__http", "{\"act\":\"revoke\"}");
    soon().until(() -> dev.status("mcp__own__echo", "{}").equals("sign_in_required"));
    assertThat(peer.status("mcp__own__echo", "{}")).isEqualTo("ran");

    assertThat(rig.gateway.api("DELETE", "/servers/own/sign-in", null, "peer").status())
        .isEqualTo(204);
    assertThat(peer.status("mcp__own__echo", "{}")).isEqualTo("sign_in_required");
    List<String> holders =
        rig.gateway.select(
            String.class, "SELECT user_name FROM server_grants WHERE server = 'own'");
    assertThat(holders).containsExactly("");
  }
}
