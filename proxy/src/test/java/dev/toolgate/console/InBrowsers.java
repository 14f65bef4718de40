package dev.toolgate.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.access.FirstStart;
import dev.toolgate.access.People;
import dev.toolgate.access.credential.Totp;
import dev.toolgate.actor.Actor;
import dev.toolgate.approval.Answers;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.Approvals;
import dev.toolgate.json.Json;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import dev.toolgate.testing.browser.Engine;
import dev.toolgate.testing.browser.Visitor;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs a subclass's tests once in each browser. In each run they share a gateway, to which its
 * first owner is signed in with a passkey. No page may log a complaint.
 */
@ParameterizedClass(name = "{0}")
@MethodSource("dev.toolgate.testing.browser.Engine#chosen")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InBrowsers {
  @Parameter Engine engine;

  FakeUpstream upstream;
  TestGateway gateway;
  Visitor browser;

  /** A session of the owner's first connection. */
  TestClient client;

  String owner;
  String home;

  /** More of the configuration file. It has the server {@code fake}, and must have no users. */
  String configuration() {
    return "";
  }

  @BeforeParameterizedClassInvocation
  void setUpByTheFirstLink(Engine engine) {
    upstream = new FakeUpstream();
    gateway =
        TestGateway.start(
            "users: {}\nmcpServers:\n  fake: " + upstream.entry() + "\n" + configuration());
    home = "http://localhost:" + gateway.port();
    FirstStart.Welcome welcome = gateway.bean(FirstStart.class).enrol("default");
    owner = welcome.owner();
    client = new TestClient(gateway.url(), welcome.token());
    browser = engine.visitor().newAuthenticator();
    browser
        .open(welcome.setupLink())
        .sees("Set up Toolgate")
        .press("Create a passkey")
        .sees("Nothing is waiting");
    browser.open(welcome.setupLink()).sees("This link no longer works");
  }

  @AfterEach
  void leavesNoComplaintOrRequest() {
    gateway.bean(Approvals.class).pending().forEach(request -> denyElsewhere(request.id()));
    assertThat(browser.complaints()).isEmpty();
  }

  @AfterParameterizedClassInvocation
  void stop() {
    browser.open("about:blank");
    gateway.close();
    upstream.close();
  }

  Actor actor() {
    return gateway.bean(People.class).find(owner);
  }

  /** Makes a call that is held, and returns its request's id. */
  static String ask(TestClient agent, String text) {
    return agent.pending("mcp__fake__echo", Json.text(Json.object().put("text", text)));
  }

  Approval request(String id) {
    return gateway.bean(Approvals.class).find(id);
  }

  /** The selector of a request's card. */
  static String card(String id) {
    return "[data-id='" + id + "']";
  }

  void denyElsewhere(String id) {
    gateway.bean(Answers.class).deny(actor(), id, null);
  }

  /** An authenticator's code that has not been used yet. */
  String nextCode(String key) {
    gateway.clock().advance(Duration.ofSeconds(30));
    return Totp.code(key, gateway.clock().instant());
  }
}
