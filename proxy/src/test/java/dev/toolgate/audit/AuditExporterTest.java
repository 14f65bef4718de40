package dev.toolgate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.hooks.standin.Receiver;
import dev.toolgate.hooks.standin.StandIn;
import dev.toolgate.hooks.standin.StandIn.Reply;
import dev.toolgate.json.Json;
import dev.toolgate.outbound.Network;
import dev.toolgate.outbound.OutboundHttp;
import dev.toolgate.store.Leases;
import dev.toolgate.testing.Postgres;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The export, by two replicas that share PostgreSQL, to a stand-in for a collector. */
class AuditExporterTest extends AuditFixture {
  private static final OutboundHttp HTTP = OutboundHttp.standalone(Network.system());

  private final List<Long> taken = new CopyOnWriteArrayList<>();
  @AutoClose private final Receiver collector = new Receiver();

  @BeforeEach
  void open() {
    open(
        "audit: {retention: 1d, export: {endpoint: '%s', headers: {Authorization: Bearer export-secret}}}"
            .formatted(collector.url()),
        Postgres.newDatabase());
    collector.script = this::take;
  }

  private Reply take(StandIn.Request request) {
    OtlpLogs.marks(request.json()).forEach(mark -> taken.add(mark.seq()));
    return new Reply(200, "{}");
  }

  private AuditExporter replica() {
    return new AuditExporter(
        database, settings, log, new Leases(database, clock), HTTP, new Redactor(settings), clock);
  }

  private void write(int count) {
    IntStream.range(0, count)
        .forEach(
            n ->
                audit.note(
                    new Event(
                        Event.Type.CALL_FINISHED,
                        "agent",
                        "echo",
                        Json.object().put("text", "export-secret"),
                        Json.object())));
    audit
        .record(
            new Event(Event.Type.CALL_FORWARDED, "agent", "echo", null, Json.object()),
            Runnable::run)
        .block();
  }

  private static List<Long> upTo(long last) {
    return LongStream.rangeClosed(1, last).boxed().toList();
  }

  @Test
  void anOutageLosesNothingSinceRetentionWaitsAndAnotherReplicaGoesOn() {
    AuditExporter first = replica();
    AuditExporter second = replica();
    ExportPosition position = new ExportPosition(database, settings, clock);
    write(9);
    first.round();
    write(599);
    second.round();
    assertThat(taken).as("only the lease's holder sends").isEqualTo(upTo(10));

    collector.script = request -> new Reply(503, "");
    first.round();
    first.round();
    assertThat(collector.requests).as("it pauses after a failure").hasSize(2);
    clock.advance(Duration.ofDays(2));
    assertThat(position.lagRecords()).isEqualTo(600);
    assertThat(position.lagSeconds()).isGreaterThanOrEqualTo(2 * 86_400);
    prune();
    assertThat(database.<Long>read(handle -> Verifier.checkpoint(handle).seq())).isEqualTo(10);
    write(0);

    collector.script = this::take;
    second.round();
    assertThat(taken).isEqualTo(upTo(612));
    assertThat(position.lagRecords()).isZero();
    StandIn.Request sent = collector.requests.get(0);
    assertThat(sent.path).isEqualTo("/v1/logs");
    assertThat(sent.headers.get("Authorization")).isEqualTo("Bearer export-secret");
    assertThat(sent.text()).doesNotContain("export-secret");
  }

  @Test
  void aBatchThatIsTooLargeOrPartlyRejectedIsSentAgainInParts() {
    write(7);
    collector.script =
        request ->
            switch (OtlpLogs.marks(request.json()).size()) {
              case 8 -> new Reply(413, "");
              case 4 -> new Reply(200, "{\"partialSuccess\":{\"rejectedLogRecords\":\"1\"}}");
              default -> take(request);
            };
    AuditExporter exporter = replica();
    for (int round = 0; round < 3; round++, clock.advance(Duration.ofMinutes(1))) {
      exporter.round();
    }
    assertThat(taken).isEqualTo(upTo(8));
  }
}
