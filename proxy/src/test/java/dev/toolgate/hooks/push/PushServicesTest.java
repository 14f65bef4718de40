package dev.toolgate.hooks.push;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.config.hook.HookConfig;
import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These addresses are only compared as text. */
class PushServicesTest {
  @ParameterizedTest
  @CsvSource({
    "https://fcm.googleapis.com/fcm/send/a, true",
    "https://updates.push.services.mozilla.com/wpush/v2/a, true",
    "https://WEB.push.apple.com:443/a, true",
    "https://wns2-par02p.notify.windows.com/w/?token=a, true",
    "http://fcm.googleapis.com/a, false",
    "https://fcm.googleapis.com:8443/a, false",
    "HTTPS://fcm.googleapis.com:80/a, false",
    "https://notfcm.googleapis.com/a, false",
    "https://fcm.googleapis.com.example/a, false",
    "https://fcm.googleapis.com@host.example/a, false",
    "https://host.example/.push.apple.com, false",
    "https://127.0.0.1/a, false",
    "mailto:a@example.com, false"
  })
  void withNoConfigurationOnlyTheBrowserMakersServicesAreAccepted(URI endpoint, boolean accepted) {
    assertThat(PushServices.accepts(HookConfig.Push.DEFAULT, endpoint)).isEqualTo(accepted);
  }
}
