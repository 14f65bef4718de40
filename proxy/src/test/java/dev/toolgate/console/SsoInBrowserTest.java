package dev.toolgate.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.toolgate.testing.Http;
import dev.toolgate.testing.IdentityProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Single sign-on against {@code oidc-provider}, as a person goes through it. */
class SsoInBrowserTest extends InBrowsers {
  @AutoClose static final IdentityProvider PROVIDER = new IdentityProvider();

  @Override
  String configuration() {
    return PROVIDER.yaml("roles: {it: admin}, secondFactor: true");
  }

  @Test
  void aPersonSignsInToConsentAndApprovesBySigningInAgain() {
    PROVIDER.register(gateway);
    PROVIDER.person("1", "ann@example.com", true, "it");
    String app =
        Http.send(
                "POST",
                gateway.url() + "/oauth/register",
                "{\"client_name\": \"My App\", \"redirect_uris\": [\"http://127.0.0.1:7777/\"]}",
                "Content-Type",
                "application/json")
            .json()
            .path("client_id")
            .asText();
    browser.open(home + "/account").press("Sign out").sees("as a local user");
    browser.open(
        home
            + "/oauth/authorize?response_type=code&code_challenge_method=S256&code_challenge="
            + "A".repeat(43)
            + "&client_id="
            + app
            + "&redirect_uri=http://127.0.0.1:7777/");
    browser.press("Sign in with Example ID").fill("login", "1").press("Continue").sees("My App");

    String id = client.pending("mcp__fake__echo", "{}");
    browser.open(home + "/approvals/" + id).press("Allow");
    signInAgain();
    browser.sees("Allowed by ann");
    String detail =
        gateway.selectOne(
            String.class, "SELECT detail FROM audit WHERE type = 'permission_granted'");
    assertThat(detail).contains("\"secondFactor\":\"sso\"");

    browser.newAuthenticator().open(home + "/account").press("Add a passkey");
    signInAgain();
    browser
        .sees("The passkey was added.")
        .press("Sign out")
        .press("Sign in with a passkey")
        .sees("You sign in through single sign-on");
  }

  private void signInAgain() {
    String page = browser.driver.getWindowHandle();
    browser.press("Sign in again with Example ID");
    await().until(() -> browser.driver.getWindowHandles().size() == 2);
    browser.driver.getWindowHandles().stream()
        .filter(window -> !window.equals(page))
        .forEach(browser.driver.switchTo()::window);
    browser.fill("login", "1");
    // The window closes itself, so the driver must not wait for its next page.
    browser.driver.executeScript("setTimeout(() => document.querySelector('button').click(), 50)");
    browser.driver.switchTo().window(page);
    await().until(() -> browser.driver.getWindowHandles().size() == 1);
  }
}
