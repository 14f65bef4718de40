package dev.toolgate.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Peers;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The steps of docs/deployment.md, with calls in flight during the backup. */
class BackupTest {
  private static final String ECHO = "mcp__up__echo";
  private static final String ONCE = "{\"text\":\"once\"}";
  private static final String EXPIRE_OPEN =
      "UPDATE approvals SET status = 'EXPIRED' WHERE status IN ('PENDING', 'APPROVED')";

  private final FakeUpstream up = new FakeUpstream();
  private final String yaml = Served.yaml(up.entry());
  private final Clock clock = Clock.systemUTC();

  @AfterEach
  void stop() {
    up.close();
  }

  @Test
  void sqliteIsRestoredFromItsCopyAndItsKey() throws Exception {
    Path[] backup;
    try (Embedded live = new Embedded(yaml, clock)) {
      Runnable carryOn = work(live);
      backup = live.backUp(Scratch.directory());
      carryOn.run();
    }
    Embedded.execute("jdbc:sqlite:" + backup[0], EXPIRE_OPEN);
    try (Embedded restored = new Embedded(yaml, clock, backup)) {
      assertRestored(restored);
    }
  }

  @Test
  void postgresqlIsRestoredFromItsDump() throws Exception {
    String first = Postgres.newDatabase();
    String second = Postgres.newDatabase();
    String dump = Scratch.directory().resolve("toolgate.dump").toString();
    try (Embedded live = new Embedded(on(first), clock)) {
      Runnable carryOn = work(live);
      run("pg_dump", first, "--format=custom", "--file=" + dump);
      carryOn.run();
    }
    run("pg_restore", second, "--single-transaction", dump);
    Embedded.execute(second, EXPIRE_OPEN);
    try (Embedded restored = new Embedded(on(second), clock)) {
      assertRestored(restored);
    }
  }

  /** Stores things and starts calls. What it returns ends them, and uses an approval up. */
  private static Runnable work(Embedded live) {
    live.api("PUT", "/users/stored", "{\"role\":\"member\"}");
    TestClient careful = live.client("careful");
    live.api("POST", "/approvals/" + careful.pending(ECHO, ONCE) + "/approve", "{}");
    TestClient free = live.client("free");
    free.call(ECHO, "{}");
    var calls = IntStream.range(0, 100).mapToObj(n -> free.callAsync(ECHO, "{}")).toList();
    return () -> {
      calls.forEach(CompletableFuture::join);
      assertThat(careful.status(ECHO, ONCE)).isEqualTo("ran");
    };
  }

  private void assertRestored(Embedded restored) {
    assertThat(restored.api("GET", "/users", null).text()).contains("stored");
    assertThat(restored.audited("call_forwarded")).isNotEmpty();
    assertThat(restored.client("free").status(ECHO, "{}")).isEqualTo("ran");
    assertThat(restored.client("careful").status(ECHO, ONCE)).isEqualTo("pending");
    assertThat(up.calls("once")).hasSize(1);
    assertThat(restored.chainIntact()).isTrue();
  }

  private String on(String database) {
    return yaml + "database: \"" + database + "\"\nsecretKey: " + Postgres.SECRET_KEY + "\n";
  }

  private static void run(String program, String jdbcUrl, String option, String file) {
    String database = "--dbname=" + jdbcUrl.substring("jdbc:".length());
    Peers.Run run =
        Peers.run(List.of(Postgres.program(program), database, option, file), Map.of(), "");
    assertThat(run.exit()).as(run.err()).isZero();
  }
}
