package dev.toolgate.audit;

import dev.toolgate.api.Page;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Searches the log by calls: each match comes with the other records of its call, from the request
 * to the outcome. Finding those looks through no more blocks than the search itself. It blocks.
 */
@Singleton
public final class CallTrails {
  private static final Duration NEARBY = Duration.ofMinutes(1);

  private final Database database;
  private final Audit audit;
  private final AuditLog log;

  /**
   * The records of one call, oldest first; or a single record that belongs to no call.
   *
   * @param cut whether its next record may lie further on than was looked
   */
  public record Trail(List<LinkedRecord> records, boolean cut) {}

  CallTrails(Database database, Audit audit, AuditLog log) {
    this.database = database;
    this.audit = audit;
    this.log = log;
  }

  /** The calls of up to {@code limit} records. Each is on the page of its newest match. */
  public Page<Trail> search(AuditFilter filter, int limit, long before) {
    audit.catchUp();
    Page<AuditRecord> found = log.search(filter, limit, before);
    List<Trail> trails =
        database.read(
            handle -> {
              TrailTracer tracer = new TrailTracer(handle);
              found.items().stream().map(LinkedRecord::of).forEach(tracer::add);
              return tracer.trails.stream()
                  .filter(trail -> !matchesLater(handle, trail, filter, before))
                  .map(trail -> new Trail(List.copyOf(trail.records.values()), trail.cut))
                  .toList();
            });
    return new Page<>(withRemarks(trails), found.next());
  }

  private boolean matchesLater(
      Handle handle, TrailTracer.Draft trail, AuditFilter filter, long before) {
    List<Long> later = List.copyOf(trail.records.tailMap(before).keySet());
    return !later.isEmpty()
        && filter
            .onRecords(database.shared())
            .andAny("seq = ?", later)
            .select(handle, "seq FROM audit", "LIMIT 1")
            .mapTo(Long.class)
            .findFirst()
            .isPresent();
  }

  /**
   * A review, a hook's yes and a warning of injection carry no id, so each joins the nearest call
   * of the same connection and tool with the same arguments. The result is newest first.
   */
  private static List<Trail> withRemarks(List<Trail> found) {
    List<Trail> trails = new ArrayList<>();
    List<Trail> alone = new ArrayList<>();
    found.stream()
        .filter(trail -> !isRemark(trail))
        .forEach(trail -> trails.add(new Trail(new ArrayList<>(trail.records()), trail.cut())));
    for (Trail remark : found.stream().filter(CallTrails::isRemark).toList()) {
      LinkedRecord record = remark.records().get(0);
      trails.stream()
          .filter(trail -> trail.records().stream().anyMatch(each -> sameCall(each, record)))
          .filter(trail -> distance(trail, record) < NEARBY.toMillis())
          .min(Comparator.comparingLong(trail -> distance(trail, record)))
          .ifPresentOrElse(trail -> trail.records().add(record), () -> alone.add(remark));
    }
    trails.forEach(trail -> trail.records().sort(Comparator.comparingLong(LinkedRecord::seq)));
    return Stream.concat(trails.stream(), alone.stream())
        .sorted(Comparator.comparingLong(trail -> -trail.records().get(0).seq()))
        .toList();
  }

  private static boolean isRemark(Trail trail) {
    return trail.records().get(0).isRemark();
  }

  /** An excerpt of long arguments cannot be compared with the whole. */
  private static boolean sameCall(LinkedRecord one, LinkedRecord other) {
    return one.entry().arguments() != null
        && Objects.equals(one.entry().connection(), other.entry().connection())
        && Objects.equals(one.entry().tool(), other.entry().tool())
        && (one.entry().arguments().equals(other.entry().arguments())
            || other.detail().has("excerptOf"));
  }

  private static long distance(Trail trail, LinkedRecord record) {
    return trail.records().stream()
        .mapToLong(each -> Math.abs(each.entry().time() - record.entry().time()))
        .min()
        .orElseThrow();
  }
}
