package dev.toolgate.cli;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.connection;
import static dev.toolgate.access.Office.name;
import static dev.toolgate.access.Office.status;
import static dev.toolgate.access.Office.statusOfMe;
import static dev.toolgate.access.Office.userWithCodes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.access.credential.Totp;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.testing.Peers;
import java.io.BufferedReader;
import java.io.Writer;
import java.time.Instant;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UsersCommandTest {
  /** Mistypes once, then gives the code for the key that the command shows. Returns its output. */
  private static String enrolling(Supplier<Instant> now, String... args) throws Exception {
    Process process = new ProcessBuilder(Peers.toolgate(args)).start();
    try (BufferedReader prompts = process.errorReader(UTF_8);
        Writer in = process.outputWriter(UTF_8)) {
      String key =
          prompts
              .lines()
              .filter(line -> line.contains("this key: "))
              .findFirst()
              .orElseThrow()
              .replaceFirst(".*: ", "");
      in.append("wrong\n" + Totp.code(key, now.get()) + "\n").flush();
      assertThat(process.waitFor()).isZero();
      return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    } finally {
      Peers.kill(process);
    }
  }

  @Test
  void anInvitedUserEnrolsWithNoBrowser() throws Exception {
    Peers.Run added = Peers.cli(GATEWAY, "boss", "", "users", "add", "Zoe K", "--role", "auditor");
    String token = enrolling(GATEWAY.clock()::instant, "users", "enrol", added.out().strip());
    assertThat(statusOfMe("Authorization", "Bearer " + token)).isEqualTo(200);
    assertThat(Peers.cli(GATEWAY, "boss", "", "users").out())
        .containsPattern("Zoe K +auditor +none +yes +no +api");
  }

  @Test
  void aLockedOutOwnerRecoversBesideTheRunningGateway() throws Exception {
    String owner = userWithCodes("owner");
    String token =
        enrolling(
            Instant::now,
            "users",
            "recover",
            owner,
            "--terminal",
            "--config",
            GATEWAY.file().toString());
    assertThat(statusOfMe("Authorization", "Bearer " + token)).isEqualTo(200);
    assertThat(status("GET", "/me", null, owner)).isEqualTo(401);
    GATEWAY.audited("admin_change", "recovery link from the command line");
  }

  @Test
  void aNewConnectionPrintsItsSnippetsAndAddReplacesNothing() {
    String[] add = {
      "connections", "add", name("editor"), "--policy", "shared", "--scopes", "read,edit"
    };
    String out = Peers.cli(GATEWAY, "dev", "", add).out();
    String token = out.lines().findFirst().orElseThrow().replaceFirst(".*: ", "");
    assertThat(out).contains("claude mcp add --transport http toolgate " + GATEWAY.url() + "/mcp");
    assertThat(connection(token).scopes()).containsExactly(ToolKind.READ, ToolKind.EDIT);

    Peers.Run again = Peers.cli(GATEWAY, "dev", "", add);
    assertThat(again.exit()).isEqualTo(1);
    assertThat(again.err()).contains("exists already").hasLineCount(1);
  }
}
