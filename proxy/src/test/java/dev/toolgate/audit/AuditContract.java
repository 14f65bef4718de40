package dev.toolgate.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolgate.api.Page;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConfigFile;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import dev.toolgate.settings.StartOptions;
import dev.toolgate.store.Database;
import dev.toolgate.store.Scheduler;
import dev.toolgate.store.Sealer;
import dev.toolgate.store.Signals;
import dev.toolgate.testing.Scratch;
import dev.toolgate.testing.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;

/** How the log behaves, on whichever database a subclass opens. */
abstract class AuditContract {
  private static final String SECRET = "a-configured-secret";
  private static final AuditLog.Filter ANY = AuditLog.Filter.of(null, null, null, null, null);

  private final Path dir = Scratch.directory();
  private final TestClock clock = new TestClock();
  @AutoClose private final Scheduler scheduler = new Scheduler();
  private Database database;
  private Signals signals;
  private Settings settings;
  private Audit audit;
  private AuditLog log;

  /** Null for SQLite. */
  abstract String url();

  @BeforeEach
  void open() {
    Config config =
        ConfigFile.parse(
            "audit: {retention: 30d}\nsecretKey: " + SECRET + "-that-is-long-enough",
            dir.resolve("toolgate.yaml"),
            Map.of("HOME", dir.toString()));
    database = Database.open(dir, url());
    signals = new Signals(database);
    settings =
        new Settings(
            new StartOptions(config, Map.of(), Map.of()),
            database,
            Sealer.open(dir, null),
            signals);
    audit = writer();
    log = new AuditLog(database);
  }

  @AfterEach
  void close() {
    audit.close();
    signals.close();
    database.close();
  }

  private Audit writer() {
    return new Audit(database, settings, new Redactor(settings), clock);
  }

  private static Event call(String tool, String text) {
    return new Event(
        Event.Type.CALL_FORWARDED, "agent", tool, Json.object().put("text", text), Json.object());
  }

  private void write(int count) {
    IntStream.range(0, count)
        .mapToObj(n -> audit.record(call("common", "call " + n), Runnable::run).toFuture())
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void cancellingOneRecordDoesNotFailThoseThatShareItsCommit() {
    // While this transaction is open, nothing else can commit.
    CompletableFuture<Void> other =
        database.write(
            handle -> {
              CompletableFuture<Void> kept = audit.record(call("a", "kept"), task -> {}).toFuture();
              audit.record(call("a", "cancelled"), task -> {}).subscribe().dispose();
              return kept;
            });
    assertThat(other).succeedsWithin(Duration.ofSeconds(30));
    audit.catchUp();
    assertThat(all(ANY, 10)).hasSize(2);
  }

  @Test
  void cancellingDoesNotInterruptWorkOnTheDatabase() {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    Disposable work =
        database
            .async(
                () -> {
                  begun.complete(true);
                  cancelled.join();
                  return interrupted.complete(Thread.interrupted());
                })
            .subscribe();
    begun.join();
    work.dispose();
    cancelled.complete(true);
    assertThat(interrupted.join()).isFalse();
  }

  private Verifier.Finding verify() {
    return new Verifier(database).verify();
  }

  private List<AuditRecord> all(AuditLog.Filter filter, int limit) {
    List<AuditRecord> found = new ArrayList<>();
    for (Page<AuditRecord> page = log.search(filter, limit, Long.MAX_VALUE);
        ;
        page = log.search(filter, limit, Page.before(page.next()))) {
      found.addAll(page.items());
      if (page.next() == null) {
        return found;
      }
    }
  }

  @Test
  void writersOfEveryKindShareOneChain() {
    try (Audit other = writer()) {
      for (int round = 0; round < 10; round++) {
        audit.record(call("a", "grouped"), Runnable::run).block();
        other.record(call("b", "another process"), Runnable::run).block();
        database.update(handle -> audit.record(handle, call("c", "in a transaction")));
      }
    }
    assertThatThrownBy(
            () ->
                database.update(
                    handle -> {
                      audit.record(handle, call("d", "rolled back"));
                      throw new IllegalStateException();
                    }))
        .isInstanceOf(IllegalStateException.class);
    write(1);
    assertThat(verify())
        .extracting(Verifier.Finding::intact, Verifier.Finding::records)
        .containsExactly(true, 31L);
  }

  @Test
  void aChangedOrMissingRecordBreaksTheChainWhereItWas() {
    write(10);
    database.update(
        handle -> handle.execute("UPDATE audit SET connection = 'other' WHERE seq = 7"));
    assertThat(verify().message()).contains("broken at record 7");
    database.update(handle -> handle.execute("DELETE FROM audit WHERE seq = 1"));
    assertThat(verify().message()).contains("broken at record 1");
  }

  @Test
  void recordsHoldNoSecretAndSurviveAnyCharacter() {
    String token = Hashes.randomToken();
    audit
        .record(
            call("odd\0\nname", SECRET + "-that-is-long-enough " + token + " \0\ud800 한"),
            Runnable::run)
        .block();
    String stored = all(ANY, 10).get(0).toJson().at("/arguments/text").asText();
    assertThat(stored).doesNotContain(SECRET, token).endsWith(" \0\ud800 한");
    assertThat(verify().intact()).isTrue();
  }

  @Test
  void aSearchFindsTheSameBeforeAndAfterBlocksAreSummarised() {
    audit.record(call("rare", "100%_Sure \"quoted\""), Runnable::run).block();
    write(2100);
    clock.advance(Duration.ofHours(2));
    audit.record(call("rare", "late"), Runnable::run).block();
    for (int pass = 0; pass < 2; pass++) {
      assertThat(all(ANY, 700))
          .extracting(AuditRecord::seq)
          .hasSize(2102)
          .doesNotHaveDuplicates()
          .isSortedAccordingTo(Comparator.reverseOrder());
      assertThat(all(AuditLog.Filter.of("call_forwarded", "agent", "rare", null, null), 1))
          .extracting(AuditRecord::seq)
          .containsExactly(2102L, 1L);
      assertThat(all(AuditLog.Filter.of(null, null, null, null, "0%_sure \"q"), 10)).hasSize(1);
      assertThat(
              all(
                  AuditLog.Filter.of(
                      null, null, null, clock.instant().minusSeconds(600).toString(), null),
                  10))
          .hasSize(1);
      assertThat(log.counts(Instant.EPOCH).stream().mapToLong(AuditLog.Count::records).sum())
          .isEqualTo(2102);
      assertThat(log.summarise()).isFalse();
    }
  }

  @Test
  void aSummaryCountsRecordsThatNameNoConnectionOrTool() {
    audit.note(new Event(Event.Type.ADMIN_CHANGE, null, null, null, Json.object()));
    write(1100);
    log.summarise();
    assertThat(all(AuditLog.Filter.of("admin_change", null, null, null, null), 10)).hasSize(1);
    assertThat(all(AuditLog.Filter.of(null, "agent", "common", null, null), 1000)).hasSize(1100);
    assertThat(
            database.<Long>read(
                handle ->
                    handle
                        .select("SELECT SUM(records) FROM audit_summary")
                        .mapTo(Long.class)
                        .one()))
        .isEqualTo(1023);
  }

  @Test
  void retentionPrunesBehindACheckpointButNeverOverTampering() {
    write(20);
    clock.advance(Duration.ofDays(31));
    write(3);
    AuditMaintenance maintenance =
        new AuditMaintenance(database, settings, audit, log, scheduler, clock);
    database.update(handle -> handle.execute("UPDATE audit SET tool = 'other' WHERE seq = 15"));
    maintenance.prune();
    assertThat(verify().message()).contains("broken at record 15");
    database.update(handle -> handle.execute("UPDATE audit SET tool = 'common' WHERE seq = 15"));
    maintenance.prune();
    assertThat(all(AuditLog.Filter.of("call_forwarded", null, null, null, null), 100))
        .extracting(AuditRecord::seq)
        .containsExactly(23L, 22L, 21L);
    assertThat(verify().intact()).isTrue();
  }
}
