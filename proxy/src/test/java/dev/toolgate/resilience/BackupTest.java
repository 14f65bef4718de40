package dev.toolgate.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.toolgate.audit.RestoreRecord;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.store.Backup;
import dev.toolgate.store.Database;
import dev.toolgate.store.Restore;
import dev.toolgate.testing.FakeUpstream;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.Postgres;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClient;
import dev.toolgate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups are made with calls in flight, and an approval is used after each. */
class BackupTest {
  private static final String ECHO = "mcp__up__echo";
  private static final String ONCE = "{\"text\":\"once\"}";

  @AutoClose private final FakeUpstream up = new FakeUpstream();
  private final String yaml = Served.yaml(up.entry());
  private final Clock clock = Clock.systemUTC();
  private final Path backup = Scratch.directory().resolve("backup");

  @Test
  void sqliteIsRestoredInPlaceAndThenGrowsIntoPostgresqlUnderANewKey() throws Exception {
    Config first;
    try (Embedded live = new Embedded(yaml, clock)) {
      Runnable carryOn = work(live);
      first = load(live.file());
      Backup.write(first, backup);
      carryOn.run();
      assertThatThrownBy(() -> restore(first, backup)).hasMessageContaining("stop it first");
      assertThatThrownBy(() -> Backup.write(first, backup)).hasMessageContaining("exists");
    }
    assertThat(Files.getPosixFilePermissions(backup))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));

    Files.writeString(first.dataDir().resolve("secret.key"), "a key that was made since");
    Path replaced = restore(first, backup);
    assertThat(replaced.resolve("toolgate.db")).exists();
    assertThat(replaced.resolve("secret.key")).hasContent("a key that was made since");
    assertRestored(
        yaml, first.dataDir().resolve("toolgate.db"), first.dataDir().resolve("secret.key"));

    String grown = yaml + Postgres.yaml();
    restore(config(grown), backup);
    assertRestored(grown);
  }

  @Test
  void postgresqlIsRestoredOverItselfWithEveryRow() throws Exception {
    String shared = yaml + Postgres.yaml();
    Config config = config(shared);
    try (Embedded live = new Embedded(shared, clock)) {
      Runnable carryOn = work(live);
      Backup.write(config, backup);
      carryOn.run();
    }
    assertThatThrownBy(() -> restore(config(yaml), backup)).hasMessageContaining("set secretKey");

    assertThat(restore(config, backup).resolve("toolgate.backup")).exists();
    Path again = backup.resolveSibling("again");
    Backup.write(config, again);
    assertThat(rowCounts(again))
        .containsAllEntriesOf(
            Maps.filterKeys(
                rowCounts(backup),
                table -> !Set.of("leases", "enrolment_links", "audit").contains(table)));
    assertThat(rowCounts(again)).containsEntry("audit", rowCounts(backup).get("audit") + 1);
    assertRestored(shared);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatWasRevokedOrSpentSinceTheBackupStaysSo(boolean postgresql) throws Exception {
    String text = postgresql ? yaml + Postgres.yaml() : yaml;
    String connection = "{\"user\":\"dev\",\"policy\":\"thrifty\"}";
    Config config;
    String kept;
    String revoked;
    try (Embedded live = new Embedded(text, clock)) {
      config = load(live.file());
      live.api(
          "PUT",
          "/policies/thrifty",
          """
          {"mode": "auto", "rules": [{"tool": "echo", "budget": {"max": 1, "per": "1h"}, "action": "deny"}]}""");
      Stream.of("stays", "leaves").forEach(name -> live.api("PUT", "/users/" + name, "{}"));
      kept = live.api("PUT", "/connections/kept", connection).json().get("token").asText();
      revoked = live.api("PUT", "/connections/revoked", connection).json().get("token").asText();
      Backup.write(config, backup);
      live.api("DELETE", "/users/leaves", null);
      live.api("DELETE", "/connections/revoked", null);
      live.api("PUT", "/users/stays", "{\"role\":\"guest\"}");
      live.api("PUT", "/users/newcomer", "{}");
      assertThat(new TestClient(live.url(), kept).status(ECHO, "{}")).isEqualTo("ran");
    }
    restore(config, backup);
    Path[] files =
        postgresql
            ? new Path[0]
            : new Path[] {
              config.dataDir().resolve("toolgate.db"), config.dataDir().resolve("secret.key")
            };
    try (Embedded restored = new Embedded(text, clock, files)) {
      assertThat(restored.api("GET", "/users", null).text()).doesNotContain("leaves", "newcomer");
      assertThat(restored.api("GET", "/users/stays", null).text()).contains("guest");
      assertThat(
              Http.send("POST", restored.url() + "/mcp", "{}", "Authorization", "Bearer " + revoked)
                  .status())
          .isEqualTo(401);
      assertThat(new TestClient(restored.url(), kept).status(ECHO, "{}")).isEqualTo("denied");
    }
  }

  @Test
  void anotherDatabaseRevokesNobody() throws Exception {
    try (Embedded live = new Embedded(yaml, clock)) {
      live.api("PUT", "/users/stored", "{}");
      Backup.write(load(live.file()), backup);
    }
    Config fresh;
    try (Embedded other = new Embedded(yaml, clock)) {
      other.api("PUT", "/users/other", "{}");
      fresh = load(other.file());
    }
    restore(fresh, backup);
    assertThat(rowCounts(fresh.dataDir().resolve("toolgate.db"))).containsEntry("settings", 1L);
  }

  @Test
  void whatIsNoBackupChangesNothing() throws Exception {
    Config config = config(yaml);
    Database.open(config.dataDir(), null).close();
    byte[] database = Files.readAllBytes(config.dataDir().resolve("toolgate.db"));

    for (byte[] content :
        List.of(
            new byte[0], "text".getBytes(UTF_8), Arrays.copyOf(database, database.length / 2))) {
      Files.write(backup, content);
      assertThatThrownBy(() -> restore(config, backup))
          .hasMessageContaining("damaged, or is no backup");
    }
    assertThat(config.dataDir().resolve("toolgate.db")).hasBinaryContent(database);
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

  private void assertRestored(String configuration, Path... files) throws IOException {
    try (Embedded restored = new Embedded(configuration, clock, files)) {
      assertThat(restored.api("GET", "/users", null).text()).contains("stored");
      assertThat(restored.audited("call_forwarded")).isNotEmpty();
      assertThat(restored.api("GET", "/audit?type=admin_change", null).text())
          .contains("restored the backup backup");
      assertThat(restored.client("free").status(ECHO, "{}")).isEqualTo("ran");
      assertThat(restored.client("careful").status(ECHO, ONCE)).isEqualTo("pending");
      assertThat(up.calls("once")).hasSize(1);
      assertThat(restored.chainIntact()).isTrue();
    }
  }

  private static Map<String, Long> rowCounts(Path file) {
    try (Handle handle = Jdbi.open("jdbc:sqlite:" + file)) {
      return Maps.toMap(
          handle
              .select("SELECT name FROM sqlite_master WHERE type = 'table'")
              .mapTo(String.class)
              .list(),
          table -> handle.select("SELECT count(*) FROM " + table).mapTo(Long.class).one());
    }
  }

  private static Path restore(Config config, Path source) {
    Path aside = Scratch.directory().resolve("replaced");
    new Restore(config, source, aside).run(RestoreRecord.of(source, Clock.systemUTC()));
    return aside;
  }

  private static Config config(String yaml) {
    Path file = Scratch.directory().resolve("toolgate.yaml");
    Scratch.write(file, TestGateway.complete(yaml, Http.freePort()));
    return load(file);
  }

  private static Config load(Path file) {
    return ConfigFile.load(file, System.getenv());
  }
}
