package dev.toolgate.hooks.push;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn.Reply;
import dev.toolgate.hooks.standin.StandIn.Request;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PushTest {
  @AutoClose private static final Receiver service = new Receiver();

  @AutoClose
  private static final HookRig rig =
      new HookRig(
          "push: {type: push, contact: 'mailto:ops@example.com', services: ['%s']}"
              .formatted(service.url()));

  @BeforeEach
  void forgetBrowsers() {
    service.script = request -> new Reply(request.body.length > 4096 ? 413 : 201, "");
    rig.gateway.execute("DELETE FROM push_subscriptions");
    rig.denyAll();
    rig.drain("push");
  }

  private static Http.Response subscribe(ObjectNode subscription, String user) {
    return rig.gateway.api("POST", "/push/subscriptions", subscription.toString(), user);
  }

  private static Browser browser(String user) throws GeneralSecurityException {
    Browser browser = new Browser();
    assertThat(subscribe(browser.subscription(service.url()), user).status()).isEqualTo(200);
    return browser;
  }

  @Test
  void anApproversBrowserCanDecryptTheNoticeAndNobodyElsesGetsOne()
      throws GeneralSecurityException {
    Browser approver = browser("dev");
    Browser bystander = browser("other");

    String id = rig.request("agent", "private words");
    rig.drain("push");

    Request push = service.with(approver.path).get(0);
    JsonNode message = approver.decrypt(push.body);
    assertThat(message.path("path").asText()).isEqualTo("/approvals/" + id);
    assertThat(message.toString()).contains("mcp__up__echo").doesNotContain("private words");
    assertThat(push.headers.get("Content-Encoding")).isEqualTo("aes128gcm");
    assertThat(push.headers.getInt("TTL")).isBetween(14_000, 14_400);
    assertThat(service.with(bystander.path)).isEmpty();
  }

  @Test
  void aPushIsSignedWithTheKeyThatBrowsersSubscribeWith() throws GeneralSecurityException {
    Browser browser = browser("dev");
    String key = rig.gateway.api("GET", "/push", null, "dev").json().path("publicKey").asText();

    assertThat(rig.gateway.api("POST", "/hooks/push/test", null, "dev").status()).isEqualTo(204);

    Matcher vapid =
        Pattern.compile("vapid t=([\\w-]+\\.([\\w-]+))\\.([\\w-]+), ?k=" + key)
            .matcher(service.with(browser.path).get(0).headers.get("Authorization"));
    assertThat(vapid.matches()).isTrue();
    var base64 = Base64.getUrlDecoder();
    Signature signature = Signature.getInstance("SHA256withECDSAinP1363Format");
    signature.initVerify(Browser.publicKey(base64.decode(key)));
    signature.update(vapid.group(1).getBytes(US_ASCII));
    assertThat(signature.verify(base64.decode(vapid.group(3)))).isTrue();
    JsonNode claims = Json.read(base64.decode(vapid.group(2)));
    assertThat(claims.path("aud").asText()).isEqualTo(service.url());
    assertThat(claims.path("sub").asText()).isEqualTo("mailto:ops@example.com");
    assertThat(claims.path("exp").asLong() - Instant.now().getEpochSecond()).isBetween(1L, 86_400L);
  }

  @Test
  void aGoneBrowserIsRemovedAndABusyOneIsRetriedAlone() throws GeneralSecurityException {
    Browser gone = browser("boss");
    Browser busy = browser("boss");
    Browser fine = browser("boss");
    service.script =
        request ->
            request.path.equals(busy.path) && service.with(busy.path).size() == 1
                ? new Reply(429, "", Map.of("Retry-After", "3"))
                : new Reply(request.path.equals(gone.path) ? 410 : 201, "");

    for (int i = 0; i < 2; i++) {
      rig.request("agent");
      rig.drain("push");
    }

    assertThat(List.of(gone, busy, fine))
        .extracting(browser -> service.with(browser.path).size())
        .containsExactly(1, 3, 2);
    assertThat(
            service.with(fine.path).stream()
                .map(push -> push.headers.get("Authorization"))
                .distinct())
        .as("one token for a service")
        .hasSize(1);
  }

  @Test
  void anEndpointOnAnUnlistedServerOrWithBadKeysIsRefused() throws GeneralSecurityException {
    try (Receiver unlisted = new Receiver()) {
      ObjectNode shortKey = new Browser().subscription(service.url());
      shortKey.withObject("keys").put("auth", "AAAA");

      assertThat(subscribe(new Browser().subscription(unlisted.url()), "dev").text())
          .contains("not a known push service");
      assertThat(subscribe(shortKey, "dev").status()).isEqualTo(422);
      assertThat(subscribe(Json.object(), "dev").status()).isEqualTo(422);
      assertThat(rig.gateway.api("POST", "/hooks/push/test", null, "dev").text())
          .contains("has not switched");
      assertThat(unlisted.requests).isEmpty();
    }
  }

  @Test
  void onlyItsOwnerRemovesASubscription() throws GeneralSecurityException {
    String id =
        subscribe(new Browser().subscription(service.url()), "dev").json().path("id").asText();

    assertThat(rig.gateway.api("DELETE", "/push/subscriptions/" + id, null, "other").status())
        .isEqualTo(404);
    assertThat(rig.gateway.api("DELETE", "/push/subscriptions/" + id, null, "dev").status())
        .isEqualTo(204);
  }

  @Test
  void theNextHolderOfANameDoesNotInheritItsBrowsers() throws GeneralSecurityException {
    PushSubscriptions subscriptions = rig.gateway.bean(PushSubscriptions.class);
    assertThat(rig.gateway.api("PUT", "/users/leaver", "{}", "boss").status()).isEqualTo(200);
    subscriptions.add(
        new Actor("leaver", "member", Set.of()), new Browser().subscription(service.url()));
    browser("dev");

    assertThat(rig.gateway.api("DELETE", "/users/leaver", null, "boss").status()).isEqualTo(204);

    assertThat(subscriptions.of(List.of("leaver", "dev")))
        .extracting(Subscription::user)
        .containsExactly("dev");
  }

  @Test
  void theAppsFilesNeedNoCredential() {
    Http.Response manifest = Http.send("GET", rig.gateway.url() + "/manifest.webmanifest", null);

    assertThat(manifest.json().findValuesAsText("src"))
        .isNotEmpty()
        .allMatch(
            icon ->
                Http.send("GET", rig.gateway.url() + icon, null)
                    .header("Content-Type")
                    .equals("image/png"));
    assertThat(List.of("/sw.js", "/push.js"))
        .allMatch(
            script ->
                Http.send("GET", rig.gateway.url() + script, null)
                    .header("Content-Type")
                    .startsWith("text/javascript"));
  }
}
