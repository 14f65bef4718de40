package dev.toolgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.Http;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ServeCommandTest {
  private final Path file = Scratch.directory().resolve("toolgate.yaml");

  private void assertRefused(String yaml, int exit, String... words) {
    Peers.Run run =
        Peers.cli("serve", "--config", Scratch.write(file, yaml + "\ndataDir: data").toString());
    assertThat(run.exit()).isEqualTo(exit);
    assertThat(run.err().lines())
        .singleElement()
        .asString()
        .contains(words)
        .doesNotContain("hunter2");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void anUnknownKeyIsOneLineThatNamesIt() {
    assertRefused("lisen: 127.0.0.1:1", 2, "toolgate.yaml:1", "lisen", "listen");
  }

  @Test
  void aPortInUseIsOneLineAndTouchesNoData() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          "listen: 127.0.0.1:" + taken.getLocalPort(),
          1,
          "cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
    assertThat(file.resolveSibling("data")).doesNotExist();
  }

  @Test
  void aFileThatIsNoDatabaseIsOneLineAndIsKept() {
    Path database =
        Scratch.write(
            file.resolveSibling("data/toolgate.db"), "someone's notes, and no database at all");
    assertRefused("listen: 127.0.0.1:" + Http.freePort(), 1, "cannot open " + database);
    Peers.Run verify = Peers.cli("audit", "verify", "--config", file.toString());
    assertThat(verify.exit()).as(verify.err()).isEqualTo(2);
    assertThat(database).hasContent("someone's notes, and no database at all");
  }

  @Test
  void anUnreachableDatabaseIsOneLineWithoutItsPassword() {
    assertRefused(
        "listen: 127.0.0.1:"
            + Http.freePort()
            + "\nsecretKey: "
            + Postgres.SECRET_KEY
            + "\ndatabase: jdbc:postgresql://127.0.0.1:"
            + Http.freePort()
            + "/x?password=hunter2",
        1,
        "cannot open the database");
  }
}
