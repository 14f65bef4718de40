package dev.toolgate.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.access.People;
import dev.toolgate.access.Proof;
import dev.toolgate.actor.Actor;
import dev.toolgate.approval.Answers;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Remember;
import dev.toolgate.audit.AuditFilter;
import dev.toolgate.audit.AuditLog;
import dev.toolgate.audit.Event;
import dev.toolgate.config.Section;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Answering requests, and seeing them change. */
class RequestsInBrowserTest extends InBrowsers {
  private static final String ECHO = "mcp__fake__echo";

  @Test
  void typingAReasonDeniesAndNoTextAllows() {
    TestClient agent = agent("typing", "'quorum': 1");
    String first = ask(agent, "first");
    String second = ask(agent, "second");
    String third = ask(agent, "third");

    browser.open(home).type("jxjxd", "unsafe data loss", Keys.ENTER).sees("You denied 2.");
    assertThat(Stream.of(first, second).map(id -> request(id).note()))
        .containsOnly("unsafe data loss");

    browser.type("ja a", Keys.ENTER, "xa ", Keys.ENTER, "x");
    browser.click(card(third) + " label:has([value=session])").type(Keys.ENTER);
    toAllow();
    browser.type("no ", Keys.ENTER, "d", "still here").sees(card(third), "Allow");
    assertThat(request(third).status()).isEqualTo(Approval.Status.PENDING);

    browser.type(Keys.ESCAPE);
    toAllow();
    browser.type(Keys.ENTER).sees(card(third), "Remembered for the session: any call");
  }

  @Test
  void theRestOfAReasonDoesNothingOnceItsRequestIsSettled() {
    String gone = ask(client, "answered elsewhere");
    String kept = ask(client, "untouched");
    browser.open(home).sees("Select requests to answer").type("jd", "no, ");
    denyElsewhere(gone);
    browser.sees(card(gone), "Denied by").type("just use the staging db", Keys.ENTER);

    browser.type(Keys.ESCAPE, "jd", "meant", Keys.ENTER).sees(card(kept), "Denied by");
    assertThat(request(kept).note()).isEqualTo("meant");
  }

  @Test
  void aBatchGoesOnPastARequestThatWasSettledDuringThePasskeyPrompt() {
    String gone = ask(client, "gone");
    String kept = ask(client, "kept");
    browser.open(home).sees("Select requests to answer").click("[data-all]");
    browser.driver.executeScript(
        """
        const get = navigator.credentials.get.bind(navigator.credentials);
        navigator.credentials.get = options => new Promise(go => {
          window.touch = go;
          document.querySelector('h1').textContent = 'Prompting';
        }).then(() => get(options));
        """);

    browser.press("Allow once").sees("Prompting");
    denyElsewhere(gone);
    browser.driver.executeScript("touch()");

    browser
        .sees("You agreed to 1. Skipped the call to echo (" + gone + "), which was already denied.")
        .sees(card(kept), "Allowed by " + owner);
  }

  @Test
  void aBatchNamesASelectedRequestThatWasSettledBeforeItWasAnswered() {
    String gone = ask(client, "early");
    String kept = ask(client, "late");
    browser.open(home).sees("Select requests to answer").click("[data-all]");
    denyElsewhere(gone);
    browser
        .sees("A selected request was settled meanwhile.")
        .click("#batch [data-deny] button")
        .sees("You denied 1. Skipped the call to echo (" + gone + "), which was already denied.");
    assertThat(request(kept).status()).hasToString("denied");
  }

  @Test
  void anOpenPageFollowsAQuorumUntilTheCallHasRun() {
    put(Section.USERS, "ann", "{'role': 'admin'}");
    TestClient agent = agent("pair", "'quorum': 2");
    String id = ask(agent, "pair");
    browser.open(home).sees("Nobody has agreed yet").click("[data-all]");
    browser.find(card(id) + " [name=reason]").sendKeys("half typed");

    allowElsewhere("ann", id);
    browser.sees("Agreed so far: ann. It needs 1 more.");
    put(Section.USERS, "ann", "{'role': 'member'}");
    browser
        .sees("The vote of ann no longer counts")
        .sees("It cannot be allowed: 2 people must agree, and only " + owner + " may.")
        .sees("You cannot allow 1 of these");
    assertThat(browser.shown(card(id) + " [data-allow]")).isEmpty();
    assertThat(browser.find(card(id) + " [name=reason]").getDomProperty("value"))
        .isEqualTo("half typed");

    put(Section.USERS, "bob", "{'role': 'admin'}");
    browser.press("Allow").sees("You have agreed");
    allowElsewhere("bob", id);
    assertThat(agent.status(ECHO, "{\"text\": \"pair\"}")).isEqualTo("ran");
    browser.sees("The call has been sent").sees("Allowed by " + owner + ", bob");
    assertThat(browser.find(card(id)).getText()).doesNotContain("It needs", "Agreed so far");
    assertThat(browser.accessibilityFaults()).isEmpty();
  }

  @Test
  void aRequestSaysWhatItIsAndWhyItExpired() {
    String id = client.pending(ECHO, "{\"text\": \"5\", \"count\": 5}");
    browser
        .open(home + "/approvals/" + id)
        .sees("h3", "The server's own words")
        .sees("blockquote", "The echo tool")
        .find("header time");
    assertThat(browser.shown(".fields .value"))
        .map(value -> value.getText())
        .containsExactly("\"5\"", "5");

    String command = "cd /srv/app; npx prettier --write a.js >> /srv/log";
    String run = client.pending("mcp__fake__run", Json.text(Json.object().put("command", command)));
    browser
        .open(home + "/approvals/" + run)
        .sees(".words", ">>/srv/log")
        .sees(".touches .append", "append")
        .sees(".touches li:has(.named)", "a guess")
        .sees(".caveat", "only if a cd fails");

    gateway.clock().advance(Duration.ofMinutes(10));
    browser.sees(".outcome", "Nobody answered in time");
  }

  @Test
  void onePasskeyAllowsSeveralRequestsAndACommandIsRememberedByItsFirstWords() {
    TestClient agent = agent("recent", "'quorum': 1");
    put(Section.POLICIES, "recent", "{'approval': {'recheckAfter': '15m'}}");
    String first = ask(agent, "with a passkey");
    String second = agent.pending("mcp__fake__run", "{\"command\": \"npm test -- cart\"}");
    browser.open(home).click(card(first) + " [data-allow] button").sees(card(first), "Allowed by");
    browser.click(card(second) + " label:has([value=always])");
    browser
        .find(card(second) + " [name=commandPrefix][placeholder='npm test']")
        .sendKeys("npm test");
    browser
        .click(card(second) + " [data-allow] button")
        .sees(card(second), "Remembered always: npm test *");
    assertThat(
            gateway
                .bean(AuditLog.class)
                .search(
                    new AuditFilter(Event.Type.PERMISSION_GRANTED, null, null, null, null, second),
                    1,
                    Long.MAX_VALUE)
                .items()
                .get(0)
                .entry()
                .detail())
        .contains("\"recent\"");
    browser.open(home + "/allowances").sees("npm test *");
  }

  @Test
  void aSuggestedRuleIsAddedByOneClickAndAnEditIsReplayedBeforeItIsSaved() {
    TestClient agent = agent("tuned", "'quorum': 1");
    Stream.of("a", "b", "c")
        .forEach(
            part ->
                allowElsewhere(
                    owner,
                    agent.pending(
                        "mcp__fake__run", "{\"command\": \"make test <b>" + part + "\"}")));
    browser
        .open(home + "/policies")
        .click("a[href='/suggestions']")
        .sees("would have saved 3 questions");
    assertThat(browser.accessibilityFaults()).isEmpty();
    browser.press("Add").sees("Nothing to suggest");
    assertThat(agent.status("mcp__fake__run", "{\"command\": \"make test\"}")).isEqualTo("ran");
    browser
        .open(home + "/policies")
        .click("[data-key=tuned] [hx-get]")
        .fill("entry", "mode: plan")
        .press("Save")
        .sees("#replay", "4 of 4 calls")
        .sees("#replay", "make test <b>a");
    assertThat(browser.accessibilityFaults()).isEmpty();
    browser
        .fill("entry", "mode: manual")
        .seesNo("#replay section")
        .press("Try it on the last 7 days")
        .sees("#replay", "1 of 4 calls");
    assertThat(agent.status("mcp__fake__run", "{\"command\": \"make test\"}")).isEqualTo("ran");
    browser.press("Save").sees("[data-key=tuned]", "Every call asks");
  }

  private void toAllow() {
    new Actions(browser.driver)
        .keyDown(Keys.CONTROL)
        .sendKeys(Keys.ENTER)
        .keyUp(Keys.CONTROL)
        .perform();
  }

  /** A client whose requests take no second factor, so that a stray key would be enough. */
  private TestClient agent(String name, String terms) {
    put(Section.POLICIES, name, "{'approval': {'secondFactor': 'optional', " + terms + "}}");
    put(
        Section.CONNECTIONS,
        name,
        "{'user': '%s', 'policy': '%s', 'id': '%2$s', 'tokenHash': '%s'}"
            .formatted(owner, name, Hashes.sha256Hex(TestGateway.token(name))));
    return gateway.client(name);
  }

  private void put(Section section, String name, String entry) {
    gateway.bean(Settings.class).update(edit -> edit.put(section, name, TestClient.json(entry)));
  }

  private void allowElsewhere(String name, String id) {
    Actor actor = gateway.bean(People.class).find(name);
    gateway
        .bean(Answers.class)
        .approve(actor, new Answers.Yes(List.of(id), Remember.ONCE, null), Proof.NONE);
  }
}
