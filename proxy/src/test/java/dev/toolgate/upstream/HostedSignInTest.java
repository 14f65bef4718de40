package dev.toolgate.upstream;

import static dev.toolgate.testing.TestClient.json;
import static dev.toolgate.testing.TestClock.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.WebStandIn;
import dev.toolgate.testing.WebStandIn.Received;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The habits of hosted authorization servers. */
class HostedSignInTest {
  private static final String SECRET = "{'clientId':'ours','clientSecret':'the-kept-secret'}";
  @AutoClose private static final UpstreamRig rig = new UpstreamRig("");
  private static int added;
  private final String name = "guarded" + ++added;
  private final HostedServer server = new HostedServer();
  private final WebStandIn original = new WebStandIn(this::authorize);
  private final WebStandIn other = new WebStandIn(this::authorize);
  private volatile WebStandIn named = original;
  private volatile String changes = "{}";
  private volatile WebStandIn.Handler first = request -> {};
  private volatile String forbidden = "a change";
  private Map<String, List<String>> asked = Map.of();

  @AfterEach
  void remove() {
    rig.gateway.api("DELETE", "/servers/" + name, null);
    server.close();
    original.close();
    other.close();
  }

  private void authorize(Received request) throws IOException, InterruptedException {
    first.answer(request);
    String own = "http://" + request.header("Host");
    if (request.answered()) {
      return;
    }
    if (request.path().contains("/.well-known/")) {
      ObjectNode metadata =
          json(
              "{'issuer':'OWN','authorization_endpoint':'OWN/authorize','token_endpoint':'OWN/token','registration_endpoint':'OWN/register','code_challenge_methods_supported':['S256']}"
                  .replace("OWN", own));
      request.send(
          200,
          WebStandIn.gzip(Json.bytes(metadata.setAll(json(changes)))),
          "Content-Encoding",
          "gzip");
    } else {
      request.send(
          200,
          "{'client_id':'registered','access_token':'the-access-token','token_type':'user','refresh_token':null}");
    }
  }

  private void add(String oauth) {
    server.first =
        request -> {
          if (request.path().contains("/.well-known/")) {
            request.send(
                200,
                "{'resource':'%s','authorization_servers':['%s'],'scopes_supported':['read']}"
                    .formatted(server.web.url("/mcp"), named.url("")));
          } else if (request.header("Authorization").isEmpty()) {
            request.send(401, "", "WWW-Authenticate", "Bearer");
          } else if (request.body().contains(forbidden)) {
            request.send(
                403,
                "",
                "WWW-Authenticate",
                "Bearer error='insufficient_scope', scope='write'".replace('\'', '"'));
          }
        };
    rig.add(name, server.entry().set("oauth", json(oauth)));
  }

  /** Returns the refusal, or "". */
  private String signIn() {
    Http.Response begun = rig.gateway.api("POST", "/servers/" + name + "/sign-in", null);
    if (begun.status() != 200) {
      return begun.text();
    }
    asked = URLUtils.parseParameters(URI.create(begun.json().path("url").asText()).getRawQuery());
    Http.Response ended =
        rig.gateway.api(
            "GET", "/server-sign-in?code=given&state=" + asked.get("state").get(0), null);
    return ended.status() == 303 ? "" : ended.text();
  }

  private void assertSignsIn() {
    assertThat(signIn()).isEmpty();
    soon().until(() -> rig.item(name).path("status").asText().equals("ready") && !signInNeeded());
  }

  private boolean signInNeeded() {
    return rig.item(name).path("signInNeeded").asBoolean();
  }

  @Test
  void metadataIsFollowedThroughARedirectAndParametersAreAdded() {
    first =
        request -> {
          if (request.path().startsWith("/.well-known/")) {
            request.send(302, "", "Location", "/moved" + request.path());
          }
        };
    add("{'parameters':{'access_type':'offline','include_granted_scopes':true}}");
    assertSignsIn();
    assertThat(asked)
        .containsEntry("access_type", List.of("offline"))
        .containsEntry("include_granted_scopes", List.of("true"));
  }

  @Test
  void aParameterOfTheFlowCannotBeReplaced() {
    ObjectNode entry =
        server.entry().set("oauth", json("{'parameters':{'redirect_uri':'https://example.com'}}"));
    assertThat(rig.gateway.api("PUT", "/servers/" + name, Json.text(entry)).text())
        .contains("the sign-in depends on it");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'issuer':'https://login.example.com/{tenantid}'}",
        "{'code_challenge_methods_supported':null}"
      })
  void oddMetadataNeedsTheIssuerToBeSet(String odd) {
    changes = odd;
    add("{}");
    assertThat(signIn()).contains("set oauth.issuer");
    add("{'issuer':'https://wrong.example.com'}");
    assertThat(signIn()).contains("than oauth.issuer names");
    add("{'issuer':'" + json(odd).path("issuer").asText(original.url("")) + "'}");
    assertSignsIn();
    assertThat(asked).containsEntry("code_challenge_method", List.of("S256"));
  }

  @Test
  void aStepUpAddsToTheScopesAndTheServerStaysInUse() {
    add("{}");
    assertSignsIn();
    assertThat(rig.call(name, "echo", "{'text':'a change'}").toString())
        .contains("NotSent", "more scope");
    soon().until(this::signInNeeded);
    assertThat(rig.call(name, "echo", "{}")).isInstanceOf(Outcome.Answered.class);
    assertThat(server.web.received("a change")).hasSize(1);
    assertSignsIn();
    assertThat(asked).containsEntry("scope", List.of("read write"));
  }

  @Test
  void aServerThatListsOnlyWithMoreScopeAsksForASignIn() {
    forbidden = "tools/list";
    add("{}");
    assertThat(signIn()).isEmpty();
    soon().until(() -> server.web.received("tools/list").size() >= 2 && signInNeeded());
    forbidden = "a change";
    assertSignsIn();
    assertThat(asked).containsEntry("scope", List.of("read write"));
  }

  @Test
  void aSecretStaysWithItsFirstIssuerAfterARestartAndARemoval() {
    add(SECRET);
    assertSignsIn();
    rig.gateway.api("DELETE", "/servers/" + name, null);
    rig.gateway.restart();
    named = other;
    add(SECRET);
    assertThat(signIn()).contains("was first used with " + original.url(""));
    changes = "{'issuer':'" + original.url("") + "'}";
    add(SECRET.replace("}", ",'issuer':'" + original.url("") + "'}"));
    assertThat(signIn()).contains("was first used with");
    assertThat(other.requests).allMatch(request -> request.path().contains("/.well-known/"));
    changes = "{}";
    add(SECRET.replace("kept", "new"));
    assertSignsIn();
  }

  @Test
  void aTokenRequestFollowsARedirectOnlyWithinItsOrigin() {
    AtomicReference<String> target = new AtomicReference<>(other.url("/token"));
    first =
        request -> {
          if (request.path().equals("/token")) {
            request.send(307, "", "Location", target.get());
          }
        };
    add(SECRET);
    assertThat(signIn()).contains("a redirect that a token request does not follow");
    assertThat(other.requests).isEmpty();
    target.set("/token/");
    assertSignsIn();
  }
}
