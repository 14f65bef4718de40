package dev.toolgate.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.store.Database;
import dev.toolgate.store.StoreException;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class SqliteFileTest {
  private static final String ECHO = "mcp__up__echo";

  @Test
  void oneGatewayAtATimeServesFromItAndCommandsWorkBesideThatOne() {
    Path data = Scratch.directory();
    Database first = Database.openToServe(data, null);
    try (first) {
      assertThatThrownBy(() -> Database.openToServe(data, null))
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll(data.toString(), "another `toolgate serve`");
      Database.open(data, null).close();
    }
    Database.openToServe(data, null).close();
  }

  @Test
  void callsAreRefusedWhileItIsRemovedOrReplaced() throws IOException {
    try (FakeUpstream up = new FakeUpstream();
        Embedded gateway = new Embedded(Served.yaml(up.entry()), Clock.systemUTC())) {
      TestClient free = gateway.client("free");
      assertThat(free.status(ECHO, "{}")).isEqualTo("ran");
      Path file = gateway.data().resolve("toolgate.db");

      Path aside = Files.move(file, file.resolveSibling("aside"));
      assertThat(free.status(ECHO, "{}")).isEqualTo("upstream_unavailable");
      Files.createFile(file);
      assertThat(free.status(ECHO, "{}")).isEqualTo("upstream_unavailable");
      assertThat(gateway.health()).isEqualTo(503);

      Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);
      assertThat(free.status(ECHO, "{}")).isEqualTo("ran");
      assertThat(gateway.audited("call_forwarded")).hasSize(2).hasSameSizeAs(up.calls(""));
    }
  }
}
