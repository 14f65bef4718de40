package dev.toolgate.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.icegreen.greenmail.util.GreenMailUtil;
import dev.toolgate.hooks.standin.HookRig;
import dev.toolgate.json.Json;
import dev.toolgate.testing.Http;
import jakarta.mail.internet.MimeMessage;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EmailTest {
  private static MailServers servers;
  private static HookRig rig;

  @BeforeAll
  static void start() throws Exception {
    servers = new MailServers();
    rig = new HookRig("mail: " + entry());
  }

  @BeforeEach
  void emptyTheMailboxes() throws Exception {
    servers.greenMail.purgeEmailFromAllMailboxes();
  }

  @AfterAll
  static void stop() throws Exception {
    rig.close();
    servers.close();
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
}
