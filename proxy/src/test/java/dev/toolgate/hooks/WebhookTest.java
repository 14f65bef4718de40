package dev.toolgate.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.hooks.delivery.Claims;
import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn.Reply;
import dev.toolgate.hooks.standin.StandIn.Request;
import dev.toolgate.testing.Peers;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WebhookTest {
  private static final byte[] KEY = "thirty-two bytes to sign things.".getBytes(UTF_8);
  private static final String SECRET = "whsec_" + Base64.getEncoder().encodeToString(KEY);

  @AutoClose private static final Receiver receiver = new Receiver();

  @AutoClose
  private static final HookRig rig =
      new HookRig(
          "ci: {type: webhook, url: '%s/in?key=url-secret', secret: '%s'}"
              .formatted(receiver.url(), SECRET));

  @AfterEach
  void recover() {
    receiver.script = request -> new Reply(204, "");
    rig.skip(Duration.ofMinutes(2));
    rig.drain("ci");
  }

  private static long sentAt(Request request) {
    return Long.parseLong(request.headers.get("webhook-timestamp"));
  }

  @Test
  void eachEventIsSignedAndShowsTheRequestAsItWasThen() throws GeneralSecurityException {
    receiver.script = request -> new Reply(503, "");
    String id = rig.request("agent", "grüße " + SECRET);
    rig.gateway.approve(id);
    rig.eventually(() -> assertThat(receiver.with(id)).hasSizeGreaterThan(1));
    assertThat(receiver.with(id, "approval.settled")).isEmpty();

    recover();

    List<Request> requested = receiver.with(id, "approval.requested");
    assertThat(requested)
        .extracting(Request::text)
        .containsOnly(requested.get(requested.size() - 1).text());
    assertThat(requested.stream().map(request -> request.headers.get("webhook-id")).distinct())
        .hasSize(1);
    assertThat(requested.get(0).json().at("/approval/status").asText()).isEqualTo("pending");
    assertThat(receiver.with(id, "approval.settled"))
        .singleElement()
        .satisfies(
            settled ->
                assertThat(settled.json().path("approval")).isEqualTo(rig.gateway.approval(id)));
    for (Request request : receiver.with(id)) {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(KEY, "HmacSHA256"));
      String signed =
          request.headers.get("webhook-id") + "." + sentAt(request) + "." + request.text();
      assertThat(request.headers.get("webhook-signature"))
          .isEqualTo(
              "v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8))));
      assertThat(request.text()).contains("grüße").doesNotContain(SECRET);
    }
  }

  @Test
  void theFirstRetryComesWithinFiveSecondsAndTheFailureShows() {
    receiver.script = request -> new Reply(500, "");
    String id = rig.request("agent");
    HookRig.soon(
        () -> assertThat(rig.hook("ci").at("/failures/0/approval").asText()).isEqualTo(id));
    JsonNode hook = rig.hook("ci");
    assertThat(hook.path("status").asText()).isEqualTo("failing");
    assertThat(hook.toString()).contains("answered 500").doesNotContain("url-secret", SECRET);
    assertThat(rig.status(id)).isEqualTo("pending");

    receiver.script = request -> new Reply(200, "");
    rig.skip(Duration.ofSeconds(2));

    HookRig.soon(() -> assertThat(rig.hook("ci").path("status").asText()).isEqualTo("ok"));
  }

  @Test
  void aHooksLargeRequestsGoOneAtATimeAndDelayNothingElse() {
    CountDownLatch answer = new CountDownLatch(1);
    receiver.script =
        request -> {
          if (request.text().contains("bulky")) {
            answer.await();
          }
          return new Reply(204, "");
        };
    String first = rig.request("agent", "bulky 1 " + "a ".repeat(600_000));
    HookRig.soon(() -> assertThat(receiver.with(first)).hasSize(1));
    String second = rig.request("agent", "bulky 2 " + "a ".repeat(600_000));
    String small = rig.request("agent");
    HookRig.soon(() -> assertThat(receiver.with(small)).hasSize(1));
    HookRig.soon(
        () ->
            assertThat(rig.gateway.bean(DeliveryAttempt.class).turns.get("ci").hasQueuedThreads())
                .isTrue());
    try (Receiver other = new Receiver()) {
      rig.gateway.api(
          "PUT",
          "/hooks/other",
          "{\"type\": \"webhook\", \"url\": \"%s\", \"secret\": \"%s\"}"
              .formatted(other.url(), SECRET));
      String third = rig.request("agent", "bulky 3 " + "a ".repeat(600_000));
      HookRig.soon(() -> assertThat(other.with(third)).hasSize(1));
      rig.gateway.api("DELETE", "/hooks/other", null);
    }

    assertThat(receiver.with(second)).isEmpty();
    answer.countDown();
    HookRig.soon(() -> assertThat(receiver.with(second)).hasSize(1));
  }

  @Test
  void retryAfterIsHonoured() {
    receiver.script = request -> new Reply(429, "", Map.of("Retry-After", "20"));
    String id = rig.request("agent");

    rig.eventually(() -> assertThat(receiver.with(id)).hasSizeGreaterThan(1));

    assertThat(sentAt(receiver.with(id).get(1)) - sentAt(receiver.with(id).get(0)))
        .isGreaterThanOrEqualTo(20);
  }

  @Test
  void aTestThatGetsThroughEndsALongWait() {
    receiver.script = request -> new Reply(503, "", Map.of("Retry-After", "80000"));
    String id = rig.request("agent");
    HookRig.soon(
        () -> assertThat(rig.hook("ci").at("/failures/0/approval").asText()).isEqualTo(id));
    receiver.script = request -> new Reply(204, "");

    rig.gateway.api("POST", "/hooks/ci/test", null);

    HookRig.soon(() -> assertThat(receiver.with(id)).hasSize(2));
  }

  @Test
  void goneIsFinalAndARedirectIsNotFollowed() {
    receiver.script = request -> new Reply(410, "");
    String id = rig.request("agent");
    rig.drain("ci");
    assertThat(receiver.with(id)).hasSize(1);

    receiver.script = request -> new Reply(307, "", Map.of("Location", receiver.url() + "/moved"));
    assertThat(rig.gateway.api("POST", "/hooks/ci/test", null).text())
        .contains("redirects are not followed");
    assertThat(receiver.with("/moved")).isEmpty();
  }

  @Test
  void aDeliveryIsGivenUpAfterADay() {
    receiver.script = request -> new Reply(500, "");
    rig.denyAll();
    rig.gateway.approve(rig.request("agent"));

    rig.skip(Duration.ofHours(25));
    rig.drain("ci");

    assertThat(rig.hook("ci").at("/failures/0/error").asText()).endsWith("(given up)");
  }

  @Test
  void aHangingReceiverHoldsUpNothingAndItsDeliverySurvivesARestart() {
    receiver.script =
        request -> {
          if (request.text().contains("hangs")) {
            new CountDownLatch(1).await();
          }
          return new Reply(200, "");
        };
    String hung = rig.request("agent", "hangs");
    String next = rig.request("agent");
    HookRig.soon(
        () -> assertThat(List.of(hung, next)).allMatch(id -> receiver.with(id).size() == 1));

    receiver.script = request -> new Reply(200, "");
    rig.gateway.restart();

    HookRig.soon(() -> assertThat(receiver.with(hung)).hasSize(2));
    assertThat(
            receiver.with(hung).stream()
                .map(request -> request.headers.get("webhook-id"))
                .distinct())
        .hasSize(1);
  }

  @Test
  void whatAKilledProcessHadClaimedIsSentOnceTheClaimLapses() {
    String id = rig.request("agent");
    rig.drain("ci");
    long lapses = rig.gateway.clock().millis() + Claims.TERM.toMillis();
    String unfinished =
        "UPDATE hook_deliveries SET state = 'claimed', due_at = ? WHERE approval_id = ?";
    rig.gateway.execute(unfinished, lapses, id);

    rig.skip(Claims.TERM);

    HookRig.soon(() -> assertThat(receiver.with(id)).hasSize(2));
  }

  @Test
  void onlyAdminsManageHooksAndOnlyOwnersMapOwners() {
    String chat =
        "{\"type\":\"telegram\",\"baseUrl\":\"%s\",\"token\":\"1:x\",\"chat\":1,\"people\":{\"1\":\"boss\"}}"
            .formatted(receiver.url());

    assertThat(rig.gateway.api("GET", "/hooks", null, "dev").status()).isEqualTo(403);
    assertThat(rig.gateway.api("POST", "/hooks/ci/test", null, "dev").status()).isEqualTo(403);
    assertThat(rig.gateway.api("PUT", "/hooks/new", chat, "dev").status()).isEqualTo(403);
    assertThat(rig.gateway.api("PUT", "/hooks/new", chat, "second").status()).isEqualTo(403);
    assertThat(rig.gateway.api("PUT", "/hooks/ci", chat).status()).isEqualTo(409);
    assertThat(rig.gateway.api("PUT", "/hooks/new", "{\"type\":\"pigeon\"}").status())
        .isEqualTo(422);
    assertThat(rig.gateway.api("DELETE", "/hooks/new", null).status()).isEqualTo(404);
  }

  @Test
  void theCommandListsAndTests() {
    assertThat(Peers.cli(rig.gateway, "boss", "", "hooks", "test", "ci").exit()).isZero();
    assertThat(receiver.with("hook.test", "boss")).isNotEmpty();

    assertThat(Peers.cli(rig.gateway, "boss", "", "hooks").out())
        .containsPattern("ci +webhook +ok")
        .containsPattern("push +push +untried");
  }
}
