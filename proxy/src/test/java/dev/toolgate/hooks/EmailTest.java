package dev.toolgate.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.icegreen.greenmail.util.GreenMailUtil;
import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import jakarta.mail.internet.MimeMessage;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EmailTest {
  @AutoClose private static MailServers servers;
  @AutoClose private static HookRig rig;

  @BeforeAll
  static void start() throws Exception {
    servers = new MailServers();
    rig = new HookRig("mail: " + entry());
  }

  @BeforeEach
  void emptyTheMailboxes() throws Exception {
    servers.greenMail.purgeEmailFromAllMailboxes();
    servers.offered.clear();
  }

  private static ObjectNode entry() {
    return Json.object()
        .put("type", "email")
        .put("host", "127.0.0.1")
        .put("port", servers.startTls.getLocalPort())
        .put("username", "mailer")
        .put("password", "mail-password")
        .put("from", "Toolgate Tür <toolgate@example.com>")
        .put("certificate", servers.certificate);
  }

  private static List<MimeMessage> received() {
    return List.of(servers.greenMail.getReceivedMessages());
  }

  private static Http.Response test(ObjectNode entry) {
    assertThat(rig.gateway.api("PUT", "/hooks/trial", entry.toString()).status()).isEqualTo(200);
    Http.Response test = rig.gateway.api("POST", "/hooks/trial/test", null);
    rig.gateway.api("DELETE", "/hooks/trial", null);
    return test;
  }

  @Test
  void eachEligibleApproverGetsALinkAndTheAgentsTextStaysInAPlainBody() throws Exception {
    String id = rig.request("agent", "grüße\r\nBcc: spy@example.com\r\n.\r\n<b>\u202e");
    HookRig.soon(() -> assertThat(received()).hasSize(2));

    assertThat(received())
        .extracting(mail -> mail.getHeader("To", ","))
        .containsExactlyInAnyOrder("boss@example.com", "dev@example.com");
    for (MimeMessage mail : received()) {
      assertThat(mail.getSubject()).isEqualTo("Approval needed for agent");
      assertThat(GreenMailUtil.getHeaders(mail)).contains("text/plain").doesNotContain("spy");
      assertThat((String) mail.getContent())
          .contains("/approvals/" + id, "grüße\\r\\nBcc: spy@example.com\\r\\n.\\r\\n<b>‹U+202E›")
          .doesNotContain("shortened");
    }
  }

  @Test
  void aShortenedCallSaysSo() throws Exception {
    rig.request("pair", "x".repeat(20_000));

    HookRig.soon(() -> assertThat(received()).hasSize(1));
    assertThat((String) received().get(0).getContent()).contains("This call is shortened");
  }

  @Test
  void implicitTlsWorksToo() throws Exception {
    assertThat(
            test(entry().put("tls", "implicit").put("port", servers.implicit.getLocalPort()))
                .status())
        .isEqualTo(204);

    assertThat(received().get(0).getHeader("To", ",")).isEqualTo("boss@example.com");
  }

  @Test
  void nothingIsSentWithoutTlsToTheRightServer() {
    assertThat(test(entry().put("port", servers.greenMail.getSmtp().getPort())).text())
        .contains("STARTTLS");
    assertThat(test(entry().without("certificate")).text()).contains("certification path");
    assertThat(test(entry().put("host", "localhost")).text())
        .contains("No name matching localhost");

    assertThat(received()).isEmpty();
  }

  @Test
  void aWrongPasswordOrAMissingAddressIsExplained() {
    assertThat(test(entry().put("password", "not-the-password")).text())
        .contains("535")
        .doesNotContain("not-the-password");
    assertThat(rig.gateway.api("POST", "/hooks/mail/test", null, "second").text())
        .contains("second has no email address");
  }

  private static ObjectNode signingIn() {
    return entry().put("tls", "implicit").put("port", servers.signInOnly.getLocalPort());
  }

  private static ObjectNode withOAuth(Receiver provider, String more) {
    return signingIn()
        .<ObjectNode>without("password")
        .set(
            "oauth",
            Json.read(
                "{'tokenUrl':'%s/token','clientId':'gate','clientSecret':'s&cret-value',%s}"
                    .formatted(provider.url(), more)
                    .replace('\'', '"')));
  }

  private static Http.Response testAgain() {
    return rig.gateway.api("POST", "/hooks/trial/test", null);
  }

  @Test
  void aRefusedPasswordIsOfferedOnceUntilAnAdminTestsButABusyServerIsTriedAgain() {
    servers.verdict = credentials -> "535 5.7.8 Bad credentials";
    rig.gateway.api("PUT", "/hooks/trial", signingIn().toString());
    rig.request("agent");
    rig.request("agent");
    rig.drain("trial");
    assertThat(servers.offered).hasSize(1);
    assertThat(Json.text(rig.hook("trial"))).contains("refused the password", "given up");

    servers.verdict = credentials -> servers.offered.size() == 3 ? "454 4.7.0 Try later" : "235 OK";
    assertThat(testAgain().status()).isEqualTo(204);
    rig.request("pair");
    rig.drain("trial");
    assertThat(servers.offered).hasSize(4);
    rig.drain("mail");
    rig.gateway.api("DELETE", "/hooks/trial", null);
  }

  @Test
  void anApplicationSignsInAsItselfAndReplacesATokenOnlyWhenItMust() {
    try (Receiver provider = new Receiver()) {
      provider.script =
          request ->
              new StandIn.Reply(
                  200,
                  "{\"access_token\":\"t" + provider.requests.size() + "\",\"expires_in\":3599}");
      servers.verdict = credentials -> "235 OK";
      rig.gateway.api(
          "PUT",
          "/hooks/trial",
          withOAuth(provider, "'scopes':['https://mail.example/.default']").toString());
      assertThat(testAgain().status()).isEqualTo(204);
      assertThat(testAgain().status()).isEqualTo(204);
      assertThat(servers.offered).containsOnly("user=mailer\1auth=Bearer t1\1\1");
      assertThat(provider.requests)
          .map(StandIn.Request::text)
          .containsExactly(
              "grant_type=client_credentials&client_id=gate&client_secret=s%26cret-value&scope=https%3A%2F%2Fmail.example%2F.default");

      servers.verdict =
          credentials -> credentials.contains("t1") ? "334 eyJzdGF0dXMiOiI0MDEifQ==" : "235 OK";
      assertThat(testAgain().status()).isEqualTo(204);
      servers.verdict = credentials -> "535 5.7.3 Authentication unsuccessful";
      assertThat(testAgain().text()).contains("refused the access token", "5.7.3");
      assertThat(provider.requests).hasSize(3);
      rig.gateway.api("DELETE", "/hooks/trial", null);
    }
  }

  @Test
  void aReplacedRefreshTokenIsKeptAndNoSecretGoesToANewProvider() {
    try (Receiver provider = new Receiver()) {
      provider.script =
          request ->
              new StandIn.Reply(
                  200, "{\"access_token\":\"t\",\"refresh_token\":\"second-refresh\"}");
      servers.verdict = credentials -> "235 OK";
      ObjectNode entry = withOAuth(provider, "'refreshToken':'first-refresh'");
      rig.gateway.api("PUT", "/hooks/trial", entry.toString());
      assertThat(testAgain().status()).isEqualTo(204);
      assertThat(Json.text(rig.hook("trial"))).doesNotContain("first-refresh", "cret-value");

      ObjectNode moved = entry.deepCopy();
      moved
          .withObjectProperty("oauth")
          .put("clientSecret", "********")
          .put("tokenUrl", provider.url() + "/other");
      assertThat(rig.gateway.api("PUT", "/hooks/trial", moved.toString()).status()).isEqualTo(422);
      provider.script =
          request ->
              new StandIn.Reply(
                  400,
                  "{\"error\":\"invalid_grant\",\"error_description\":\"second-refresh is revoked\"}");
      assertThat(test(entry.put("from", "edited@example.com")).text())
          .contains("invalid_grant")
          .doesNotContain("second-refresh");
      assertThat(provider.requests.get(1).text())
          .contains("grant_type=refresh_token&refresh_token=second-refresh");
    }
  }
}
