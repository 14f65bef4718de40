package dev.toolgate.audit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Follows the records of one page to the others of their calls, all on one budget. */
final class TrailTracer {
  private static final int MOST_BLOCKS_FOR_A_STEP = 8;
  private static final int LONGEST_TRAIL = 50;
  private static final List<Event.Type> AFTER_A_REQUEST =
      List.of(
          Event.Type.PERMISSION_GRANTED,
          Event.Type.PERMISSION_DENIED,
          Event.Type.PERMISSION_TIMEOUT);
  private static final List<Event.Type> AFTER_A_YES =
      Stream.concat(AFTER_A_REQUEST.stream(), Stream.of(Event.Type.CALL_FORWARDED)).toList();

  /** A call's records so far, by number. */
  static final class Draft {
    final TreeMap<Long, LinkedRecord> records = new TreeMap<>();
    boolean cut;
  }

  final List<Draft> trails = new ArrayList<>();
  private final Map<String, Draft> byId = new HashMap<>();
  private final Handle handle;
  private final long unsummarised;
  private final long top;
  private int blocksLeft = AuditLog.MOST_BLOCKS;
  private long sizeLeft = AuditLog.MOST_PAGE_SIZE;
  private boolean gaveUp;

  TrailTracer(Handle handle) {
    this.handle = handle;
    unsummarised = AuditLog.firstUnsummarised(handle);
    top = AuditLog.newest(handle) / AuditLog.BLOCK;
  }

  void add(LinkedRecord match) {
    Draft trail = trailOf(match);
    if (trail != null) {
      join(trail, match);
      return;
    }
    List<LinkedRecord> earlier = new ArrayList<>();
    for (LinkedRecord each = match; each != null; each = previous(each)) {
      earlier.add(each);
    }
    LinkedRecord first = earlier.get(earlier.size() - 1);
    trail = trailOf(first);
    if (trail == null) {
      trail = new Draft();
      trails.add(trail);
      extend(trail, first);
    }
    for (LinkedRecord each : earlier) {
      join(trail, each);
    }
    // The way from the first record may have been too long to reach the match.
    if (trail.cut && trail.records.lastKey() == match.seq()) {
      extend(trail, match);
    }
  }

  private void extend(Draft trail, LinkedRecord from) {
    String approval = from.approval();
    LinkedRecord each = from;
    gaveUp = false;
    for (int i = 0; each != null && i < LONGEST_TRAIL; i++) {
      join(trail, each);
      each = next(each, approval);
    }
    trail.cut = gaveUp || each != null;
  }

  private @Nullable Draft trailOf(LinkedRecord record) {
    return ids(record).map(byId::get).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private void join(Draft trail, LinkedRecord record) {
    trail.records.put(record.seq(), record);
    ids(record).forEach(id -> byId.put(id, trail));
  }

  private static Stream<String> ids(LinkedRecord record) {
    return Stream.concat(
        Stream.ofNullable(record.approval()).map(id -> member("approval", id)),
        Stream.ofNullable(record.call()).map(id -> member("call", id)));
  }

  private @Nullable LinkedRecord previous(LinkedRecord record) {
    if (record.type() == Event.Type.CALL_FINISHED) {
      return nearest(record, false, List.of(Event.Type.CALL_FORWARDED), "call", record.call());
    }
    return record.type() == Event.Type.APPROVAL_REQUESTED
        ? null
        : nearest(
            record, false, List.of(Event.Type.APPROVAL_REQUESTED), "approval", record.approval());
  }

  private @Nullable LinkedRecord next(LinkedRecord record, @Nullable String approval) {
    return switch (record.type()) {
      case APPROVAL_REQUESTED -> nearest(record, true, AFTER_A_REQUEST, "approval", approval);
      case PERMISSION_GRANTED -> nearest(record, true, AFTER_A_YES, "approval", approval);
      case CALL_FORWARDED ->
          nearest(record, true, List.of(Event.Type.CALL_FINISHED), "call", record.call());
      // A call that was not sent, or must wait for a visit to a page, gives its approval back.
      case CALL_FINISHED ->
          record.detail().path("outcome").asText().matches("not_sent|input_needed")
              ? nearest(record, true, AFTER_A_YES, "approval", approval)
              : null;
      default -> null;
    };
  }

  /** The first record after or before another that has one of the types, and the id. */
  private @Nullable LinkedRecord nearest(
      LinkedRecord from, boolean later, List<Event.Type> types, String key, @Nullable String id) {
    if (id == null) {
      return null;
    }
    if (sizeLeft <= 0) {
      gaveUp = true;
      return null;
    }
    long own = from.seq() / AuditLog.BLOCK;
    Optional<AuditRecord> found = find(own, from, later, types, member(key, id));
    List<Long> blocks = found.isPresent() ? List.of() : beyond(own, from, later, types);
    for (int i = 0; found.isEmpty() && i < blocks.size(); i++) {
      if (i == MOST_BLOCKS_FOR_A_STEP || blocksLeft == 0) {
        gaveUp = true;
        return null;
      }
      blocksLeft--;
      found = find(blocks.get(i), from, later, types, member(key, id));
    }
    sizeLeft -= found.map(record -> record.entry().size()).orElse(0);
    return found.map(LinkedRecord::of).orElse(null);
  }

  private Optional<AuditRecord> find(
      long block, LinkedRecord from, boolean later, List<Event.Type> types, String member) {
    return alike(from, types)
        .inBlock(block, later ? from.seq() + 1 : 0, later ? Long.MAX_VALUE : from.seq() - 1)
        .and("detail LIKE ? ESCAPE '!'", "%" + member.replaceAll("[!%_]", "!$0") + "%")
        .records(handle, later ? "ORDER BY seq LIMIT 1" : "ORDER BY seq DESC LIMIT 1")
        .findFirst();
  }

  /** The nearest blocks that may hold such a record, and one more than a step looks through. */
  private List<Long> beyond(long own, LinkedRecord from, boolean later, List<Event.Type> types) {
    int most = MOST_BLOCKS_FOR_A_STEP + 1;
    Stream<Long> summarised =
        alike(from, types)
            .and(later ? "block > ?" : "block < ?", own)
            .and("block < ?", unsummarised)
            .select(
                handle,
                "DISTINCT block FROM audit_summary",
                "ORDER BY block " + (later ? "" : "DESC ") + "LIMIT " + most)
            .mapTo(Long.class)
            .list()
            .stream();
    LongStream recent =
        later
            ? LongStream.rangeClosed(Math.max(own + 1, unsummarised), top)
            : LongStream.range(unsummarised, own);
    return Stream.concat(summarised, recent.boxed())
        .sorted(Comparator.comparingLong(block -> Math.abs(block - own)))
        .limit(most)
        .toList();
  }

  private static Conditions alike(LinkedRecord record, List<Event.Type> types) {
    return new Conditions()
        .andAny("type = ?", types.stream().map(Event.Type::toString).toList())
        .and("connection = ?", record.entry().connection())
        .and("tool = ?", record.entry().tool());
  }

  /** No text inside a record can pose as this, since its quotes would be escaped. */
  private static String member(String key, String id) {
    return '"' + key + "\":\"" + id + '"';
  }
}
