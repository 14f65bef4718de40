package dev.toolgate.testing;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.virtualauthenticator.VirtualAuthenticatorOptions;

/**
 * Chromium with a virtual authenticator, driven as a person would. Each step waits for its page.
 */
public final class Chromium implements AutoCloseable {
  public final ChromeDriver driver;

  public Chromium() {
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        "--window-size=1280,1000",
        "--user-data-dir=" + Scratch.directory());
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    driver.addVirtualAuthenticator(
        new VirtualAuthenticatorOptions()
            .setTransport(VirtualAuthenticatorOptions.Transport.INTERNAL)
            .setHasResidentKey(true)
            .setHasUserVerification(true)
            .setIsUserVerified(true));
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () -> new AssertionError("the console's tests need " + program + " on the PATH"));
  }

  public Chromium open(Object url) {
    driver.get(url.toString());
    return this;
  }

  public WebElement find(String css) {
    return until(css, () -> shown(css).stream().findFirst().orElse(null));
  }

  public List<WebElement> shown(String css) {
    return driver.findElements(By.cssSelector(css)).stream()
        .filter(WebElement::isDisplayed)
        .toList();
  }

  public Chromium click(String css) {
    until(css, () -> clickFirst(shown(css)));
    return this;
  }

  /** Clicks the button, link or summary with this text; in the open dialog, if there is one. */
  public Chromium press(String label) {
    By controls =
        By.xpath(
            "//*[self::button or self::a or self::summary][text()[normalize-space() = \""
                + label
                + "\"]]"
                + "[not(//dialog[@open]) or ancestor::dialog[@open]]");
    until(
        label,
        () ->
            clickFirst(
                driver.findElements(controls).stream().filter(WebElement::isDisplayed).toList()));
    return this;
  }

  private static Boolean clickFirst(List<WebElement> candidates) {
    Optional<WebElement> control = candidates.stream().filter(WebElement::isEnabled).findFirst();
    control.ifPresent(WebElement::click);
    return control.isPresent() ? true : null;
  }

  /** Replaces the text of the field of this name; in the open dialog, if there is one. */
  public Chromium fill(String name, String text) {
    WebElement field =
        find("dialog[open] [name=%1$s], body:not(:has(dialog[open])) [name=%1$s]".formatted(name));
    if (!field.getTagName().equals("select")) {
      field.clear();
    }
    field.sendKeys(text);
    return this;
  }

  public Chromium type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
    return this;
  }

  public Chromium sees(String text) {
    return sees("body", text);
  }

  public Chromium sees(String css, String text) {
    until(
        css + " with " + text,
        () ->
            shown(css).stream()
                .filter(element -> element.getText().contains(text))
                .findFirst()
                .orElse(null));
    return this;
  }

  /** Waits until the dialogs have closed and the page has loaded. */
  public Chromium settles() {
    until(
        "a page at rest",
        () ->
            driver.executeScript(
                "return document.readyState == 'complete' && !document.querySelector('dialog[open]') || null"));
    return this;
  }

  /**
   * What the pages logged since the last call: CSP violations and script errors, but no refusals.
   */
  public List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches("(?s).*(with a status of|Error Code) 4\\d\\d.*"))
        .toList();
  }

  /** The roles of the controls for which a screen reader would have no name. */
  public List<String> namelessControls() {
    JsonNode tree =
        new ObjectMapper()
            .valueToTree(driver.executeCdpCommand("Accessibility.getFullAXTree", Map.of()));
    return tree.path("nodes")
        .valueStream()
        .filter(node -> node.at("/name/value").asText().isBlank())
        .map(node -> node.at("/role/value").asText())
        .filter(role -> role.matches("button|link|textbox|searchbox|checkbox|radio|combobox"))
        .toList();
  }

  private <T> T until(String what, Callable<T> probe) {
    try {
      return await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(30))
          .atMost(Duration.ofSeconds(30))
          .ignoreExceptionsInstanceOf(WebDriverException.class)
          .until(probe, Objects::nonNull);
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(
          "No "
              + what
              + " at "
              + driver.getCurrentUrl()
              + ":\n"
              + driver.findElement(By.tagName("body")).getText()
              + "\n"
              + complaints(),
          e);
    }
  }

  @Override
  public void close() {
    driver.quit();
  }
}
