package dev.toolgate.hooks.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.Rig;
import dev.toolgate.testing.TestGateway;
import java.io.File;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The scripts in Chromium. Only {@code subscribe} is replaced, since it would call Google. */
class WebAppTest {
  private static final String PAGE =
      """
      const [subscription, token] = arguments;
      PushManager.prototype.subscribe = async () => ({ toJSON: () => JSON.parse(subscription), unsubscribe() {} });
      const plain = fetch;
      fetch = (url, init) => plain(url, { ...init, headers: { ...init.headers, authorization: `Bearer ${token}` } });
      document.body.innerHTML = '<button data-push disabled>…</button><span data-push-status></span>';
      document.body.append(Object.assign(document.createElement('script'), { src: '/push.js' }));
      """;
  private static final String NOTIFICATIONS =
      """
      return navigator.serviceWorker.ready.then(worker => worker.getNotifications())
        .then(all => all.map(shown => `${shown.title}: ${shown.body} ${shown.data.path}`));
      """;

  @Test
  void theButtonSubscribesAndTheWorkerShowsWhatIsPushed() throws GeneralSecurityException {
    Browser keys = new Browser();
    ChromeDriver chromium = chromium();
    try (Receiver service = new Receiver();
        Rig rig = new Rig("push: {type: push, services: ['" + service.url() + "']}")) {
      String origin = rig.gateway.url();
      chromium.executeCdpCommand(
          "Browser.grantPermissions",
          Map.of("origin", origin, "permissions", List.of("notifications")));
      chromium.get(origin + "/push.js");
      chromium.executeScript(
          PAGE, keys.subscription(service.url()).toString(), TestGateway.token("dev"));
      click(chromium, "Switch notifications on", "is notified");

      String id = rig.request("agent");
      rig.drain("push");
      JsonNode pushed = keys.decrypt(service.with(keys.path).get(0).body);
      chromium.executeCdpCommand("ServiceWorker.enable", Map.of());
      Map<String, Object> push =
          Map.of("origin", origin, "registrationId", "0", "data", pushed.toString());

      // Chromium can drop a push, or a notification that is asked about too soon. Repeats share a
      // tag.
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
      click(chromium, "Switch notifications off", "no notifications");
      assertThat(rig.gateway.api("POST", "/hooks/push/test", null, "dev").status()).isEqualTo(502);
    } finally {
      chromium.quit();
    }
  }

  private static void click(ChromeDriver chromium, String label, String outcome) {
    var button = chromium.findElement(By.tagName("button"));
    Rig.soon(() -> assertThat(button.isEnabled() ? button.getText() : "").isEqualTo(label));
    button.click();
    Rig.soon(
        () -> assertThat(chromium.findElement(By.tagName("span")).getText()).contains(outcome));
  }

  private static ChromeDriver chromium() {
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(new File("/usr/bin/chromedriver"))
            .build(),
        new ChromeOptions()
            .setBinary("/usr/bin/chromium")
            .addArguments(
                "--headless=new",
                "--no-sandbox",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
  }
}
