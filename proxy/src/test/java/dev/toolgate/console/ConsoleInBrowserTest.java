package dev.toolgate.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connections;
import dev.toolgate.access.admin.ConnectRequest;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The console as its first owner uses it, from the set-up link on. */
class ConsoleInBrowserTest extends InBrowsers {
  private static final String PASSWORD = "correct horse battery";

  @Test
  void aCallToAnAddedServerRunsOnceAPasskeyHasAllowedIt() {
    Path directory = Scratch.directory();
    Path file = directory.resolve("note.txt");
    browser
        .open(home + "/servers")
        .press("Add a server")
        .fill("name", "files")
        .fill("command", "node")
        .fill(
            "args",
            Peers.module("@modelcontextprotocol/server-filesystem/dist/index.js")
                + "\n"
                + directory)
        .press("Add")
        .sees("write_file");
    browser
        .open(home + "/connections")
        .press("Connect a client")
        .fill("name", "desk")
        .press("Create")
        .sees("claude mcp add")
        .press("The token alone");
    TestClient desk = new TestClient(gateway.url(), browser.find("#token pre").getText());
    browser.press("Done").settles().sees(".rows", "desk").open(home).sees("Nothing is waiting");

    String arguments =
        Json.text(Json.object().put("path", file.toString()).put("content", "hello"));
    String id = desk.pending("mcp__files__write_file", arguments);
    browser.sees(".touches", file.toString()).sees("ins", "hello");
    assertThat(file).doesNotExist();
    browser.press("Allow").sees("Allowed by " + owner);

    assertThat(desk.status("mcp__files__write_file", arguments)).isEqualTo("ran");
    assertThat(file).hasContent("hello");
    browser
        .open(home + "/audit?type=permission_granted&text=" + id)
        .click(".records summary")
        .press("permission_granted")
        .sees(".fields", "passkey")
        .press("Verify the chain")
        .sees("The chain is intact");
  }

  @Test
  void markupInAnAgentsTextStaysTextAndInvisibleCharactersShow() {
    String markup = "<img src=x onerror=alert(1)><button hx-post=/account/sign-out>";
    ObjectNode arguments =
        Json.object().put("command", "mkdir '" + markup + "\u202E'").put(markup, "a\u200Bb");
    String id = client.pending("mcp__fake__run", Json.text(arguments));

    for (String page : List.of("/approvals", "/audit", "/approvals/" + id)) {
      browser.open(home + page).sees("<img src=x");
      assertThat(browser.driver.findElements(By.cssSelector("img, [hx-post]"))).isEmpty();
    }
    browser
        .sees(".command .value", markup + "‹U+202E›")
        .sees("dt", markup)
        .sees("mark", "‹U+200B›");
    assertThat(browser.driver.getPageSource()).doesNotContain("\u202E", "\u200B");
    assertThat(status(id)).isEqualTo("pending");
  }

  @Test
  void aLiveUpdateMovesNothingAndDoesNotJoinTheSelection() {
    String first = ask(client, "first");
    String second = ask(client, "second");
    String third = ask(client, "third");
    browser.open(home).click("[data-all]").sees("3 selected");
    var place = browser.find(card(third) + " .primary").getRect();

    denyElsewhere(first);
    String late = ask(client, "late");
    browser.sees(card(first), "Denied").sees(card(late), "late").sees("2 selected");

    assertThat(browser.find(card(third) + " .primary").getRect()).isEqualTo(place);
    browser.press("Allow once").sees(card(third), "Allowed");
    assertThat(Stream.of(first, second, third, late).map(this::status))
        .containsExactly("denied", "approved", "approved", "pending");
  }

  @Test
  void aYesIsRememberedUnderAPathUntilItIsRevoked() {
    String id = client.pending("mcp__fake__save", "{\"path\": \"/srv/app/a\"}");
    browser
        .open(home + "/approvals/" + id)
        .click("label:has([value=always])")
        .fill("pathPrefix", "/srv/other")
        .press("Allow")
        .sees(".problem", "holds all of the call's paths")
        .fill("pathPrefix", "/srv/app")
        .press("Allow")
        .sees("Allowed by");
    assertThat(client.status("mcp__fake__save", "{\"path\": \"/srv/app/b\"}")).isEqualTo("ran");

    browser
        .open(home + "/allowances")
        .sees("any call under /srv/app")
        .press("Revoke")
        .sees("Nothing is remembered");
    assertThat(client.status("mcp__fake__save", "{\"path\": \"/srv/app/c\"}")).isEqualTo("pending");
  }

  @Test
  void anInvitedPersonSignsInAndAllowsByCode() {
    browser
        .open(home + "/people")
        .press("Invite a person")
        .fill("name", "sam")
        .fill("role", "admin")
        .click("[name=policies][value=read-only]")
        .press("Make the invitation");
    browser
        .open(browser.find("#sheet .copy pre").getText())
        .press("Use a password and an authenticator app");
    String key = browser.find("#key").getText();
    assertThat(browser.accessibilityFaults()).isEmpty();
    browser.driver.navigate().refresh();
    assertThat(browser.find("#key").getText()).isEqualTo(key);
    assertThat(gateway.bean(Settings.class).current().users().get("sam").policies())
        .containsExactly("default", "read-only");
    browser
        .fill("password", PASSWORD)
        .fill("newCode", nextCode(key))
        .press("Finish")
        .sees(".me", "sam");
    browser.open(home + "/account").press("Sign out").sees("h1", "Sign in");

    String id = ask(client, "by code");
    browser
        .open(home + "/approvals/" + id)
        .fill("name", "sam")
        .fill("password", PASSWORD)
        .fill("code", nextCode(key))
        .press("Sign in with a password");
    browser
        .press("Allow")
        .fill("code", "wrong")
        .press("Confirm")
        .sees(".problem", "That code is wrong");
    browser.press("Allow").fill("code", nextCode(key)).press("Confirm").sees("Allowed by sam");

    browser.open(home + "/sign-in").press("Sign in with a passkey").sees(".me", owner);
  }

  @Test
  void thePasskeyProvesANewAuthenticatorAndItsRemoval() {
    browser.open(home + "/account").press("Set up");
    browser
        .fill("newCode", nextCode(browser.find("#key").getText()))
        .press("Save")
        .sees("Its codes approve requests");
    browser
        .click("[hx-post$='authenticator/remove']")
        .press("Remove")
        .press("Use a passkey")
        .sees("Not set up");
    browser.click("[aria-label='Remove Passkey']").sees("li .problem", "your last factor");
  }

  @Test
  void anApiTokenTakesThePasskeyAndWorks() {
    browser.open(home + "/account").press("New token");
    String token = browser.find("#sheet .copy pre").getText();

    assertThat(
            Http.send("GET", home + "/api/v1/me", null, "Authorization", "Bearer " + token)
                .json()
                .path("name")
                .asText())
        .isEqualTo(owner);
  }

  @Test
  void aPolicyIsWrittenTriedAndDeleted() {
    browser
        .open(home + "/policies")
        .press("New policy")
        .fill("name", "strict")
        .press("Look only")
        .fill("entry", "mode: sometimes")
        .press("Save")
        .sees(".problem", "Line 1, mode: unknown value")
        .fill("entry", "shell: off")
        .press("Save")
        .settles()
        .sees(".rows", "strict")
        .fill("policy", "strict")
        .fill("value", "ls")
        .type(Keys.ENTER)
        .sees("#verdict", "Denied")
        .click("[aria-label='Delete strict']")
        .press("Delete");

    await().until(() -> !gateway.bean(Settings.class).current().policies().containsKey("strict"));
  }

  @Test
  void aChangedDefinitionShowsItsDifferenceUntilItIsAccepted() {
    String url = Json.read(upstream.entry()).path("url").asText();
    browser
        .open(home + "/servers")
        .press("Add a server")
        .fill("name", "remote")
        .click("label:has([value=url])")
        .fill("url", url)
        .press("Add")
        .sees("The drop tool");
    gateway.execute(
        "UPDATE tool_pins SET digest = 'old', definition = replace(definition, 'The drop', 'An older') WHERE server = 'remote' AND tool = 'drop'");

    browser
        .press("Edit")
        .fill("entry", "url: " + url + "\ntimeout: 1m")
        .press("Save")
        .sees("del", "An older tool")
        .sees("ins", "The drop tool");
    assertThat(client.toolNames()).doesNotContain("mcp__remote__drop");
    browser.press("Accept these changes");

    await().until(() -> client.toolNames().contains("mcp__remote__drop"));
  }

  @Test
  void consentIgnoresEnterAndSendsTheClientOneCode() {
    String back = gateway.url() + "/sign-in";
    String id =
        Http.send(
                "POST",
                home + "/oauth/register",
                "{\"client_name\": \"<b>Editor\", \"redirect_uris\": [\"" + back + "\"]}")
            .json()
            .path("client_id")
            .asText();

    browser
        .open(
            home
                + "/oauth/authorize?response_type=code&state=s1&code_challenge_method=S256&code_challenge="
                + "a".repeat(43)
                + "&client_id="
                + id)
        .sees("<b>Editor")
        .sees(".host", "127.0.0.1");
    assertThat(browser.accessibilityFaults()).isEmpty();
    assertThat(
            browser.number(
                "document.querySelector('[value=allow]').getBoundingClientRect().bottom - innerHeight"))
        .isNegative();

    browser.find("[name=scopes]").sendKeys(Keys.ENTER);
    assertThat(browser.shown("form[aria-busy]")).isEmpty();
    browser.driver.executeScript(
        "const allow = document.querySelector('[value=allow]'); allow.click(); setTimeout(() => allow.click());");
    browser.sees("h1", "Sign in");

    assertThat(browser.driver.getCurrentUrl()).startsWith(back + "?").contains("code=", "state=s1");
  }

  @Test
  void connectGetsItsConnectionOnceThePersonAllowsIt() {
    String token = Hashes.randomToken();
    ConnectRequest request =
        new ConnectRequest("claude-blog", Hashes.sha256Hex(token), "/srv/<b>my blog");
    browser.open(request.link(home)).sees(".host", request.code()).sees("/srv/<b>my blog");
    assertThat(browser.accessibilityFaults()).isEmpty();

    browser.find("[value=allow]").click();
    browser.sees("h1", "Connections").sees("claude-blog");
    assertThat(gateway.bean(Connections.class).byToken(token).policy().policy().spec().workspace())
        .isEqualTo("/srv/<b>my blog");
  }

  private String status(String id) {
    return request(id).status().toString();
  }
}
