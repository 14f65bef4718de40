package dev.toolgate.hooks.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.access.credential.Links;
import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.testing.browser.Chromium;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.chrome.ChromeDriver;

/** The account page in Chromium. Only {@code subscribe} is replaced, since it would call Google. */
class WebAppTest {
  private static final String SUBSCRIBE =
      """
      const [subscription] = arguments;
      PushManager.prototype.subscribe = async () => ({ toJSON: () => JSON.parse(subscription), unsubscribe() {} });
      """;
  private static final String NOTIFICATIONS =
      """
      return navigator.serviceWorker.ready.then(worker => worker.getNotifications())
        .then(all => all.map(shown => `${shown.title}: ${shown.body} ${shown.data.path}`));
      """;

  @Test
  void theButtonSubscribesAndTheWorkerShowsWhatIsPushed() throws GeneralSecurityException {
    Browser keys = new Browser();
    try (Chromium browser = new Chromium();
        Receiver service = new Receiver();
        HookRig rig = new HookRig("push: {type: push, services: ['" + service.url() + "']}")) {
      ChromeDriver chromium = (ChromeDriver) browser.newAuthenticator().driver;
      String origin = "http://localhost:" + rig.gateway.port();
      chromium.executeCdpCommand(
          "Browser.grantPermissions",
          Map.of("origin", origin, "permissions", List.of("notifications")));
      browser
          .open(rig.gateway.bean(Links.class).issue("dev", Links.Purpose.INVITATION).url())
          .press("Create a passkey")
          .press("Switch on notifications")
          .sees("gets no notifications");
      chromium.executeScript(SUBSCRIBE, keys.subscription(service.url()).toString());
      browser.press("Switch notifications on").sees("is notified");

      String id = rig.request("agent");
      rig.drain("push");
      JsonNode pushed = keys.decrypt(service.with(keys.path).get(0).body);
      chromium.executeCdpCommand("ServiceWorker.enable", Map.of());
      Map<String, Object> push =
          Map.of("origin", origin, "registrationId", "0", "data", pushed.toString());

      // Chromium can drop a push or its notification, so the push is repeated. The repeats have
      // one tag, and so show as one notification.
      List<?> shown =
          await()
              .pollInterval(Duration.ofMillis(300))
              .atMost(Duration.ofSeconds(20))
              .until(
                  () -> {
                    List<?> seen = (List<?>) chromium.executeScript(NOTIFICATIONS);
                    chromium.executeCdpCommand("ServiceWorker.deliverPushMessage", push);
                    return seen;
                  },
                  seen -> !seen.isEmpty());

      assertThat(shown)
          .isEqualTo(
              List.of("Approval needed: agent wants to call mcp__up__echo /approvals/" + id));
      browser.press("Switch notifications off").sees("gets no notifications");
      assertThat(rig.gateway.api("POST", "/hooks/push/test", null, "dev").status()).isEqualTo(502);
      assertThat(browser.complaints()).isEmpty();
    }
  }
}
