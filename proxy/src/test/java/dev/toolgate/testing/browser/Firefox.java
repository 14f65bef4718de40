package dev.toolgate.testing.browser;

import static java.util.Map.entry;
import static org.awaitility.Awaitility.await;

import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Firefox, which resolves no name but localhost and has its background traffic off. */
final class Firefox extends Visitor {
  private static final Map<String, Object> PREFERENCES =
      Map.ofEntries(
          entry("network.dns.disabled", true),
          entry("network.trr.mode", 5),
          entry("network.proxy.type", 0),
          entry("network.captive-portal-service.enabled", false),
          entry("network.connectivity-service.enabled", false),
          entry("app.update.disabledForTesting", true),
          entry("app.normandy.enabled", false),
          entry("extensions.update.enabled", false),
          entry("extensions.systemAddon.update.enabled", false),
          entry("media.gmp-manager.updateEnabled", false),
          entry("datareporting.policy.dataSubmissionEnabled", false),
          entry("datareporting.healthreport.uploadEnabled", false),
          entry("toolkit.telemetry.unified", false),
          entry("telemetry.fog.test.localhost_port", -1),
          entry("services.settings.server", "data:,#remote-settings-dummy/v1"),
          entry("browser.region.network.url", ""),
          entry("browser.safebrowsing.malware.enabled", false),
          entry("browser.safebrowsing.phishing.enabled", false),
          entry("dom.push.connection.enabled", false),
          entry("security.webauth.webauthn_enable_softtoken", true),
          entry("security.webauth.webauthn_enable_usbtoken", false),
          entry("browser.dom.window.dump.enabled", true));

  private final Process geckodriver;
  private final Path log;
  private int linesRead;

  Firefox() {
    this(Http.freePort(), Scratch.directory().resolve("firefox.log"));
  }

  private Firefox(int port, Path log) {
    this(start(port, log), port, log);
  }

  private Firefox(Process geckodriver, int port, Path log) {
    super(connect(port, log));
    this.geckodriver = geckodriver;
    this.log = log;
  }

  private static Process start(int port, Path log) {
    ProcessBuilder builder =
        new ProcessBuilder(onPath("geckodriver").getPath(), "--port=" + port)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // Without this variable, a release build ignores the preference services.settings.server.
    builder.environment().put("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RemoteWebDriver connect(int port, Path log) {
    URL url =
        await()
            .atMost(Duration.ofSeconds(30))
            .until(
                () -> URI.create("http://127.0.0.1:" + port).toURL(),
                any -> lines(log).toString().contains("Listening on"));
    Map<String, Object> options =
        Map.of(
            "binary", onPath("firefox-esr").getPath(),
            "args", List.of("-headless"),
            "prefs", PREFERENCES);
    return new RemoteWebDriver(
        url,
        new ImmutableCapabilities("browserName", "firefox", "moz:firefoxOptions", options),
        false);
  }

  private static List<String> lines(Path log) {
    try {
      return Files.readAllLines(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<String> complaints() {
    List<String> all = lines(log);
    List<String> fresh = all.subList(linesRead, all.size());
    linesRead = all.size();
    return fresh.stream().filter(line -> line.startsWith("JavaScript error: http")).toList();
  }

  @Override
  public void close() {
    try {
      super.close();
    } finally {
      Peers.kill(geckodriver);
    }
  }
}
