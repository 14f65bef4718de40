package dev.toolgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Page;
import dev.toolgate.config.Section;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;

/** How the log behaves, on whichever database a subclass opens. */
abstract class AuditContract extends AuditFixture {
  private static final String SECRET = "a-configured-secret";
  private static final AuditFilter ANY = AuditFilter.ANY;

  /** Null for SQLite. */
  abstract String url();

  @BeforeEach
  void open() {
    open("audit: {retention: 30d}\nsecretKey: " + SECRET + "-that-is-long-enough", url());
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

  private static AuditFilter filter(
      String type, String connection, String tool, String since, String text) {
    return new AuditQuery(type, connection, tool, since, null, text).filter();
  }

  private AuditLog.Counts counts(AuditFilter filter) {
    Instant end = clock.instant().plusSeconds(1);
    return log.count(filter, end.minus(Duration.ofDays(30)), end, Duration.ofDays(1));
  }

  private long counted(AuditFilter filter) {
    return counts(filter).counts().stream().mapToLong(AuditLog.Count::records).sum();
  }

  private void step(Event.Type type, String tool, String detail) {
    Event event = new Event(type, "agent", tool, null, Json.readObject(detail.replace('\'', '"')));
    database.update(handle -> audit.record(handle, event));
  }

  private Page<CallTrails.Trail> trails(AuditFilter filter, int limit, long before) {
    return new CallTrails(database, audit, log).search(filter, limit, before);
  }

  private static List<Event.Type> types(CallTrails.Trail trail) {
    return trail.records().stream().map(LinkedRecord::type).toList();
  }

  private List<AuditRecord> all(AuditFilter filter, int limit) {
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
      assertThat(all(filter("call_forwarded", "agent", "rare", null, null), 1))
          .extracting(AuditRecord::seq)
          .containsExactly(2102L, 1L);
      assertThat(all(filter(null, null, null, null, "0%_sure \"q"), 10)).hasSize(1);
      assertThat(
              all(filter(null, null, null, clock.instant().minusSeconds(600).toString(), null), 10))
          .hasSize(1);
      assertThat(counted(AuditFilter.ANY)).isEqualTo(2102);
      assertThat(counted(filter(null, "AGENT", "Rare", null, null))).isEqualTo(2);
      assertThat(log.summarise()).isFalse();
    }
  }

  @Test
  void namesAndTextMatchInAnyCaseAndAToolByItsShortName() {
    audit.note(
        new Event(
            Event.Type.CALL_FORWARDED,
            "Laptop",
            "mcp__files__write_file",
            Json.object().put("path", "Été [1]*.txt"),
            Json.object()));
    audit.catchUp();
    for (String tool : List.of("Write_File ", "files__write_file", "MCP__files__write_file")) {
      assertThat(all(filter("Call_Forwarded", "laptop", tool, null, "éTÉ [1]*"), 10)).hasSize(1);
    }
    assertThat(all(filter(null, "lap", null, null, null), 10)).isEmpty();
    assertThat(all(filter(null, null, "file", null, null), 10)).isEmpty();
    assertThat(all(filter(null, null, null, null, "é*txt"), 10)).isEmpty();
    assertThat(all(AuditFilter.ANY.between(null, clock.instant().minusSeconds(60)), 10)).isEmpty();
  }

  @Test
  void anyRecordOfACallFindsAllOfThemAcrossBlocksAndOnOnePageOnly() {
    step(Event.Type.APPROVAL_REQUESTED, "held", "{'approval': 'a1'}");
    step(Event.Type.APPROVAL_REQUESTED, "held", "{'approval': 'a2'}");
    write(1100);
    step(Event.Type.PERMISSION_GRANTED, "held", "{'approval': 'a1', 'by': 'ann'}");
    step(Event.Type.CALL_FORWARDED, "held", "{'approval': 'a1', 'call': 'c1'}");
    write(1100);
    step(Event.Type.CALL_FINISHED, "held", "{'call': 'c1', 'outcome': 'ok'}");
    List<Event.Type> whole =
        List.of(
            Event.Type.APPROVAL_REQUESTED,
            Event.Type.PERMISSION_GRANTED,
            Event.Type.CALL_FORWARDED,
            Event.Type.CALL_FINISHED);

    for (int round = 0; round < 2; round++, log.summarise()) {
      for (String text : List.of("a1", "ann", "outcome")) {
        assertThat(trails(filter(null, null, "held", null, text), 10, Long.MAX_VALUE).items())
            .map(AuditContract::types)
            .containsExactly(whole);
      }
      AuditFilter held = filter(null, null, "held", null, null);
      Page<CallTrails.Trail> first = trails(held, 1, Long.MAX_VALUE);
      assertThat(first.items()).map(AuditContract::types).containsExactly(whole);
      assertThat(trails(held, 10, Page.before(first.next())).items())
          .map(AuditContract::types)
          .containsExactly(List.of(Event.Type.APPROVAL_REQUESTED));
    }
  }

  @Test
  void pastItsBoundAPageSaysWhatItLeftOutAndCountsFromSummaries() {
    int blocks = AuditLog.MOST_BLOCKS + 3;
    // One record in each block stands for a long log.
    database.update(
        handle -> {
          for (long block = 0; block < blocks; block++) {
            handle.execute(
                AuditEntry.INSERT,
                block * AuditLog.BLOCK + 1,
                clock.millis(),
                block == 0 ? "call_forwarded" : "call_finished",
                "agent",
                "slow",
                null,
                "{\"call\":\"c" + block + "\"}",
                "");
          }
        });
    log.summarise();

    assertThat(counted(AuditFilter.ANY)).isEqualTo(blocks);
    assertThat(counts(AuditFilter.ANY).complete()).isTrue();
    assertThat(counts(filter(null, null, null, null, "call")).complete()).isFalse();
    assertThat(trails(filter("call_forwarded", null, null, null, null), 10, Long.MAX_VALUE).items())
        .singleElement()
        .matches(CallTrails.Trail::cut);
  }

  @Test
  void anAdminsChangeListsTheKeysThatDifferWithoutTheirSecrets() {
    Actor ann = new Actor("ann", "admin", Set.of());
    for (String entry :
        List.of(
            "{'command': 'one', 'env': {'KEY': 'first-value', 'SAME': 'kept'}}",
            "{'command': 'two', 'env': {'KEY': 'second-value', 'SAME': 'kept'}, 'args': ['--token', 'in-an-argument']}")) {
      settings.update(
          edit -> {
            edit.put(Section.SERVERS, "up", Json.readObject(entry.replace('\'', '"')));
            audit.adminChange(ann, "set up").accept(edit.handle());
          });
    }

    List<AuditRecord> records = all(AuditFilter.ANY, 10);
    assertThat(records.toString()).doesNotContain("-value", "kept", "in-an-argument");
    assertThat(records.get(0).toJson().at("/detail/changes"))
        .map(
            change ->
                change.get("key").asText() + " " + change.path("from") + " " + change.get("to"))
        .containsExactly(
            "args  [\"--token\",\"********\"]",
            "command \"one\" \"two\"",
            "env.KEY \"********\" \"********\"");
  }

  @Test
  void aSummaryCountsRecordsThatNameNoConnectionOrTool() {
    audit.note(new Event(Event.Type.ADMIN_CHANGE, null, null, null, Json.object()));
    write(1100);
    log.summarise();
    assertThat(all(filter("admin_change", null, null, null, null), 10)).hasSize(1);
    assertThat(all(filter(null, "agent", "common", null, null), 1000)).hasSize(1100);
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
  void notesThatFindNoRoomAreRecordedAsACount() {
    Event bulky = call("common", "lorem ".repeat(40_000));
    // While this transaction has the writers' turn, nothing is committed.
    database.update(
        handle -> {
          IntStream.range(0, 50).forEach(n -> audit.note(bulky));
          audit.note(new Event(Event.Type.CALL_FINISHED, "other", "a", null, Json.object()));
        });
    audit.close();
    List<JsonNode> records = all(ANY, 100).stream().<JsonNode>map(AuditRecord::toJson).toList();
    assertThat(records)
        .filteredOn(record -> record.path("detail").has("count"))
        .extracting(record -> record.path("connection").asText())
        .containsExactly("agent");
    assertThat(records.stream().mapToInt(record -> record.at("/detail/count").asInt(1)).sum())
        .isEqualTo(51);
    assertThat(counted(ANY)).isEqualTo(51);
    assertThat(verify().intact()).isTrue();
  }

  @Test
  void retentionPrunesBehindACheckpointButNeverOverTampering() {
    write(20);
    clock.advance(Duration.ofDays(31));
    write(3);

    database.update(handle -> handle.execute("UPDATE audit SET tool = 'other' WHERE seq = 15"));
    prune();
    assertThat(verify().message()).contains("broken at record 15");
    database.update(handle -> handle.execute("UPDATE audit SET tool = 'common' WHERE seq = 15"));
    prune();
    assertThat(all(filter("call_forwarded", null, null, null, null), 100))
        .extracting(AuditRecord::seq)
        .containsExactly(23L, 22L, 21L);
    assertThat(verify().intact()).isTrue();
  }

  private List<Long> onward(AuditFilter filter, int limit, long after) {
    List<Long> found = new ArrayList<>();
    for (String next = Long.toString(after); next != null; ) {
      Page<AuditRecord> page = log.after(filter, limit, Long.parseLong(next));
      page.items().forEach(each -> found.add(each.seq()));
      next = page.next();
    }
    return found;
  }

  @Test
  void theLogIsReadOnwardAcrossBlocksWithAndWithoutSummaries() {
    step(Event.Type.FIREWALL_BLOCK, "rare", "{}");
    write(2100);
    step(Event.Type.FIREWALL_BLOCK, "rare", "{}");
    for (int pass = 0; pass < 2; pass++, log.summarise()) {
      assertThat(onward(ANY, 512, 1022))
          .isEqualTo(LongStream.rangeClosed(1023, 2102).boxed().toList());
      assertThat(onward(filter("firewall_block", null, null, null, null), 1, 0))
          .containsExactly(1L, 2102L);
      assertThat(onward(ANY, 10, 5000)).isEmpty();
    }
  }

  private String against(String copy, Instant keptSince) throws IOException {
    AuditCopy.Comparison comparison =
        AuditCopy.compare(database, new ByteArrayInputStream(copy.getBytes(UTF_8)), keptSince);
    return comparison.agrees() + " " + comparison.message();
  }

  @Test
  void aCopyFromBeforeARestoreDisagreesAndTheRestoreIsNamed() throws IOException {
    write(5);
    String copy = Json.text(OtlpLogs.request(all(ANY, 10), clock.instant()));
    database.update(handle -> handle.execute("DELETE FROM audit WHERE seq > 3"));
    database.update(RestoreRecord.of(Path.of("monday"), clock));
    assertThat(against(copy, Instant.EPOCH))
        .contains("false", "record 4 differs", "a backup was restored there");
  }

  @Test
  void aCopyInEitherFormShowsAChainThatWasCutOrRewritten() throws IOException {
    write(10);
    String lines =
        "\uFEFF"
            + all(ANY, 10).stream()
                .map(each -> Json.text(each.toJson()) + "\r\n\r\n")
                .collect(Collectors.joining());
    String otlp = Json.text(OtlpLogs.request(all(ANY, 10), clock.instant())) + "\n";
    List<String> copies = List.of(lines, otlp + otlp);
    write(1);
    for (String copy : copies) {
      assertThat(against(copy, Instant.EPOCH)).contains("true", "ends at record 10");
    }
    database.update(handle -> handle.execute("DELETE FROM audit WHERE seq > 7"));
    for (String copy : copies) {
      assertThat(against(copy, Instant.EPOCH)).contains("false", "cut: record 8");
    }
    IntStream.range(0, 5).forEach(n -> step(Event.Type.CALL_FORWARDED, "forged", "{}"));
    assertThat(verify().intact()).isTrue();
    for (String copy : copies) {
      assertThat(against(copy, Instant.EPOCH)).contains("false", "rewritten: record 8");
    }
    assertThatThrownBy(() -> against("", Instant.EPOCH)).hasMessageContaining("no audit record");
    assertThatThrownBy(() -> against("seq,time", Instant.EPOCH))
        .hasMessageContaining("not JSON lines");
    assertThatThrownBy(() -> against(otlp + "{}", Instant.EPOCH)).hasMessageContaining("line 2");
  }

  @Test
  void aCopyTellsRetentionFromACutStart() throws IOException {
    write(5);
    String copy = Json.text(OtlpLogs.request(all(ANY, 10), clock.instant()));
    clock.advance(Duration.ofDays(31));
    prune();

    assertThat(against(copy, clock.instant().minus(Duration.ofDays(30)))).startsWith("true");
    assertThat(against(copy, Instant.EPOCH)).contains("false", "start of the chain", "record 1");
  }
}
