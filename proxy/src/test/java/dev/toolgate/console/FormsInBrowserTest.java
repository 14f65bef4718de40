package dev.toolgate.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.access.People;
import dev.toolgate.access.admin.ConnectionRegistry;
import dev.toolgate.access.admin.Groups;
import dev.toolgate.access.admin.Policies;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.access.admin.Registry;
import dev.toolgate.access.admin.Users;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.config.read.Document;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestClient;
import dev.toolgate.upstream.admin.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;

/** Forms and lists while other people, servers and the gateway itself change under them. */
class FormsInBrowserTest extends InBrowsers {
  private static final String SECRET = "whsec_" + "a".repeat(32);

  @Test
  void anOpenFormShowsWhatChangedAndKeepsTheTyping() {
    Users users = gateway.bean(Users.class);
    put(users, "eve", "{role: admin}");
    browser
        .open(home + "/people")
        .click("[aria-label='Edit eve']")
        .fill("email", "eve@example.com");
    put(users, "eve", "{role: member, disabled: true}");

    browser.press("Save").sees("del", "role: admin").sees("ins", "disabled: true");
    assertThat(browser.value("email")).isEqualTo("eve@example.com");
    assertThat(browser.accessibilityFaults()).isEmpty();
    assertThat(config().users().get("eve").disabled()).isTrue();

    browser
        .click("[name=overwrite]")
        .press("Save")
        .sees("#toast", "saved")
        .sees("#users", "admin · eve@example.com");

    browser.click("[aria-label='Edit eve']").find("[name=email]");
    users.delete(actor(), "eve", Precondition.NONE);
    browser.press("Save").sees("[data-conflict]", "has been deleted");
    assertThat(config().users()).doesNotContainKey("eve");
  }

  @Test
  void aUserStoresTheirOwnSecretAndSeesTheirInstance() {
    ObjectNode entry = Json.readObject(upstream.entry());
    entry.putObject("headers").put("X-Api-Key", "{{secret.key}}");
    gateway.bean(Servers.class).put(actor(), "personal", entry, Precondition.NONE);
    browser
        .open(TestClient.decision(client.call("mcp__personal__peek", "{}")).path("url").asText())
        .sees("#health", "needs your credential")
        .fill("value", "my-own-key-0123")
        .press("Store")
        .sees("#credentials", "Stored.");
    assertThat(browser.value("value")).isEmpty();

    client.toolNames();
    browser.sees("#instances", "1 instance").sees("#instances", owner).sees("#health", "ready");
    assertThat(browser.accessibilityFaults()).isEmpty();
    browser.press("Delete").find("#sure");
    browser.press("Delete").sees("#credentials", "Not stored").sees("#health", "idle");
    gateway.bean(Servers.class).delete(actor(), "personal", Precondition.NONE);
  }

  @Test
  void aDeletionIsOfTheVersionThatWasShown() {
    Groups groups = gateway.bean(Groups.class);
    put(groups, "team", "{}");
    browser.open(home + "/people").click("[aria-label='Delete team']").find("#sure");
    put(groups, "team", "{members: ['" + owner + "']}");

    browser
        .press("Delete")
        .sees("[data-key=team] .problem", "changed meanwhile")
        .sees("[data-key=team]", "members: " + owner);
    browser.click("[aria-label='Delete team']").press("Delete").sees("#toast", "Deleted team");
    assertThat(config().groups()).isEmpty();
  }

  @Test
  void aSuspendedConnectionKeepsItsPolicyInTheForm() {
    Users users = gateway.bean(Users.class);
    put(users, "max", "{policies: [default, full]}");
    gateway
        .bean(ConnectionRegistry.class)
        .put(
            gateway.bean(People.class).find("max"),
            "own",
            Json.object().put("policy", "full"),
            Precondition.NONE);
    put(users, "max", "{policies: [default]}");

    signIn("max");
    try {
      browser
          .open(home + "/connections")
          .click("[aria-label='Edit own']")
          .sees("#sheet", "It is suspended");
      assertThat(browser.value("policy")).isEqualTo("full");
    } finally {
      signIn(owner);
    }
  }

  @Test
  void typingOutlivesEscapeAndAnEndedSessionAndAPolicyKeepsItsComments() {
    String text = "# Why we ask\nmode: manual # all";
    browser.open(home + "/policies").press("New policy").fill("name", "noted").fill("entry", text);
    browser.type(Keys.ESCAPE).sees("#sure", "Discard").type(Keys.ESCAPE).seesNo("#sure");
    gateway.bean(ConsoleSessions.class).endAll(owner);

    browser
        .press("Save")
        .sees("#sheet .problem", "Your session has ended")
        .find("#sheet .problem a[target=_blank]");
    assertThat(browser.value("entry")).isEqualTo(text);
    signIn(owner);
    browser.press("Save").click("[aria-label='Edit noted']").sees("#sheet-title", "Edit noted");

    assertThat(browser.value("entry")).isEqualTo(text);
    browser.type(Keys.ESCAPE).seesNo("#sheet");
  }

  @Test
  void aHookKeepsItsSecretAndItsRowFollowsItsTests() {
    try (Receiver receiver = new Receiver()) {
      browser
          .open(home + "/hooks")
          .press("New hook")
          .fill("name", "ci")
          .fill("entry", "{type: webhook, url: '%s', secret: %s}".formatted(receiver.url(), SECRET))
          .press("Save")
          .click("[aria-label='Edit ci']")
          .sees("#sheet-title", "Edit ci");
      assertThat(browser.value("entry")).doesNotContain(SECRET);
      browser.fill("entry", browser.value("entry") + "decides: false");
      browser
          .press("Save")
          .settles()
          .click("[hx-post$='ci/test']")
          .sees("[data-key=ci]", "The test was delivered")
          .sees("[data-key=ci] .badge", "ok");
      assertThat(config().entry(Section.HOOKS, "ci").toString()).contains(SECRET, "decides");

      receiver.script = request -> new StandIn.Reply(500, "{}");
      browser
          .click("[hx-post$='ci/test']")
          .sees("[data-key=ci] .badge", "failing")
          .sees("[data-key=ci] .problem", "not delivered");
    }
  }

  @Test
  void aRefusedKeyIsCalledThatAndTheListFollowsTheServersRecovery() {
    Servers servers = gateway.bean(Servers.class);
    try (Receiver refusing = new Receiver()) {
      refusing.script = request -> new StandIn.Reply(401, "{}");
      put(servers, "keyed", "{url: '" + refusing.url() + "', headers: {X-Api-Key: wrong}}");
      browser
          .open(home + "/servers")
          .sees("[data-key=keyed]", "refused the credentials")
          .sees("[data-key=keyed] .badge", "failed");

      put(servers, "keyed", upstream.entry());
      browser.sees("[data-key=keyed] .badge", "ready");
    }
  }

  @Test
  void anUnreachableGatewayIsSaidWhereTheActionWasMade() {
    put(gateway.bean(Policies.class), "spare", "{}");
    browser.open(home + "/policies").fill("value", "ls").press("Try").find("#verdict .note");

    gateway.whileDown(
        () -> {
          browser
              .press("Try")
              .sees("form .problem", "cannot be reached")
              .sees("#outdated", "may be out of date");
          assertThat(browser.shown("#verdict .note")).isEmpty();
          browser
              .click("[aria-label='Delete spare']")
              .press("Delete")
              .sees("[data-key=spare] .problem", "cannot be reached");
        });

    browser.press("Try").find("#verdict .note");
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> browser.find("#outdated").getText().isEmpty());
    // Browsers log each connection that fails.
    browser.complaints();
  }

  @Test
  void aServerOnAnotherPortGetsTheCookieAndReadsNothingWithIt() {
    try (Receiver neighbour = new Receiver()) {
      neighbour.script =
          request -> new StandIn.Reply(200, "<p>Hello", Map.of("Content-Type", "text/html"));
      browser.open(neighbour.url().replace("127.0.0.1", "localhost"));
      String cookie = neighbour.requests.get(0).headers.get("Cookie");

      assertThat(cookie).contains("toolgate-" + gateway.port());
      assertThat(Http.send("GET", home + "/api/v1/me", null, "Cookie", cookie).status())
          .isEqualTo(401);
      assertThat(
              Http.send("GET", home + "/connections", null, "Cookie", cookie, "Accept", "text/html")
                  .text())
          .doesNotContain(owner);
      browser.open(home + "/connections").sees(".me", owner);
    }
  }

  @Test
  void anExportAndAServersCallbackReachTheApiWithTheToken() {
    browser.open(home + "/audit");
    browser.driver.executeScript(
        "HTMLAnchorElement.prototype.click = function () { document.body.append(`Saved ${this.download}`); }");
    browser.press("CSV").sees("Saved ").sees(".csv");

    browser.open(home + "/api/v1/server-sign-in?state=unknown").sees("Begin again");
  }

  /** Gives the browser a session, as signing in in another tab would. */
  private void signIn(String user) {
    ConsoleSessions.Opened session = gateway.bean(ConsoleSessions.class).open(user);
    if (!String.valueOf(browser.driver.getCurrentUrl()).startsWith(home)) {
      browser.open(home + "/sign-in");
    }
    browser
        .driver
        .manage()
        .addCookie(new Cookie(session.cookie().getName(), session.cookie().getValue()));
    browser.driver.executeScript(
        "localStorage.setItem('toolgate.csrf', arguments[0])", session.csrf());
  }

  private void put(Registry<?> registry, String name, String yaml) {
    registry.put(
        actor(),
        name,
        (ObjectNode) Document.yaml(Path.of("entry"), yaml).json(),
        Precondition.NONE);
  }

  private Config config() {
    return gateway.bean(Settings.class).current();
  }
}
