package dev.toolgate.audit;

import dev.toolgate.api.Page;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Searches and counts the log. A summary of each full block of records stands in for indexes, which
 * would slow every call. All methods block.
 */
@Singleton
public final class AuditLog {
  static final int BLOCK = 1024;

  /** The most blocks that one page searches before it returns a cursor. */
  static final int MOST_BLOCKS = 48;

  private static final int SUMMARISED_AT_ONCE = 64;
  static final int MOST_PAGE_SIZE = 8 << 20;

  /** How many events a record stands for, since {@link EventCounts} writes one for many. */
  private static final String EVENTS =
      "SUM(CASE WHEN tool IS NULL AND detail LIKE '{\"count\":%}' THEN CAST(SUBSTR(detail, 10, LENGTH(detail) - 10) AS BIGINT) ELSE 1 END)";

  private final Database database;

  /** How many records of a type fall into the step of time with this number, from 0. */
  public record Count(int step, String type, long records) {}

  /**
   * A filter's matches, counted in equal steps of time.
   *
   * @param complete false if there are older records that were not looked through
   */
  public record Counts(List<Count> counts, boolean complete) {}

  /** The records from one number to another, both included, and the order to read them in. */
  private record Span(long first, long last, boolean newestFirst) {}

  public AuditLog(Database database) {
    this.database = database;
  }

  /** Newest first. A page may be short, even empty, and still have a next. */
  public Page<AuditRecord> search(AuditFilter filter, int limit, long before) {
    return database.read(
        handle ->
            page(
                handle,
                filter,
                blocks(handle, filter, before),
                new Span(0, before - 1, true),
                limit,
                MOST_PAGE_SIZE));
  }

  /** Reads the span's matches in these blocks. The cursor is the number just short of the rest. */
  private Page<AuditRecord> page(
      Handle handle, AuditFilter filter, List<Long> blocks, Span span, int limit, int mostSize) {
    List<AuditRecord> found = new ArrayList<>();
    long size = 0;
    for (long block : blocks.subList(0, Math.min(blocks.size(), MOST_BLOCKS))) {
      String order = span.newestFirst() ? "ORDER BY seq DESC" : "ORDER BY seq";
      try (var records =
          filter
              .onRecords(database.shared())
              .inBlock(block, span.first(), span.last())
              .records(handle, order + " LIMIT " + (limit + 1 - found.size()))
              .iterator()) {
        while (records.hasNext()) {
          AuditRecord next = records.next();
          if (found.size() == limit || size > mostSize) {
            return new Page<>(found, Long.toString(next.seq() + (span.newestFirst() ? 1 : -1)));
          }
          found.add(next);
          size += next.entry().size();
        }
      }
    }
    if (blocks.size() <= MOST_BLOCKS) {
      return new Page<>(found, null);
    }
    long rest = blocks.get(MOST_BLOCKS) * BLOCK;
    return new Page<>(found, Long.toString(span.newestFirst() ? rest + BLOCK : rest - 1));
  }

  /** The time of the oldest record that is kept, if there is one. */
  public Optional<Instant> start() {
    return database.read(
        handle ->
            handle
                .select("SELECT time FROM audit ORDER BY seq LIMIT 1")
                .mapTo(Long.class)
                .findFirst()
                .map(Instant::ofEpochMilli));
  }

  /**
   * Counts the matches in steps of time from {@code start} to {@code end}. It reads as many blocks
   * as a page does, and takes older ones from their summaries where those will do: without a text
   * to look for, and with steps of an hour or more.
   */
  public Counts count(AuditFilter filter, Instant start, Instant end, Duration step) {
    AuditFilter within = filter.between(start, end);
    boolean postgres = database.shared();
    String place =
        "(%s - (" + start.toEpochMilli() + ")) / " + step.toMillis() + " AS step, type, ";
    RowMapper<Count> count =
        (row, context) -> new Count(Math.max(0, row.getInt(1)), row.getString(2), row.getLong(3));
    return database.read(
        handle -> {
          List<Long> blocks = blocks(handle, within, Long.MAX_VALUE);
          List<Count> counts = new ArrayList<>();
          for (long block : blocks.subList(0, Math.min(blocks.size(), MOST_BLOCKS))) {
            within
                .onRecords(postgres)
                .inBlock(block, 0, Long.MAX_VALUE)
                .select(handle, place.formatted("time") + EVENTS + " FROM audit", "GROUP BY 1, 2")
                .map(count)
                .forEach(counts::add);
          }
          if (blocks.size() <= MOST_BLOCKS) {
            return new Counts(counts, true);
          }
          if (filter.text() != null || step.toMillis() < AuditFilter.HOUR) {
            return new Counts(counts, false);
          }
          within
              .onSummaries(postgres)
              .and("block <= ?", blocks.get(MOST_BLOCKS))
              .select(
                  handle,
                  place.formatted("hour * " + AuditFilter.HOUR) + "SUM(records) FROM audit_summary",
                  "GROUP BY 1, 2")
              .map(count)
              .forEach(counts::add);
          return new Counts(counts, blocks.get(MOST_BLOCKS) < firstUnsummarised(handle));
        });
  }

  /** Summarises some of the full blocks that have no summary. True if there are more. */
  boolean summarise() {
    long from = database.read(AuditLog::firstUnsummarised);
    long full = database.read(AuditLog::newest) / BLOCK;
    long to = Math.min(full, from + SUMMARISED_AT_ONCE);
    if (from >= to) {
      return false;
    }
    // Full blocks no longer change, so they are counted while calls go on writing.
    List<Map<String, Object>> counts =
        database.read(
            handle ->
                handle
                    .select(
                        """
          SELECT seq / 1024 AS block, time / 3600000 AS hour, type, connection, tool, %s AS records
          FROM audit WHERE seq >= ? AND seq < ? GROUP BY 1, 2, 3, 4, 5
          """
                            .formatted(EVENTS),
                        from * BLOCK,
                        to * BLOCK)
                    .mapToMap()
                    .list());
    database.update(
        handle -> {
          // Another replica may have stored the summary, or retention may have pruned the block.
          if (firstUnsummarised(handle) == from) {
            PreparedBatch batch =
                handle.prepareBatch(
                    """
          INSERT INTO audit_summary (block, hour, type, connection, tool, records)
          VALUES (:block, :hour, :type, :connection, :tool, :records)
          """);
            counts.forEach(batch::add);
            batch.execute();
          }
        });
    return to < full;
  }

  /** The blocks that may hold a match, newest first, and one more than a page looks through. */
  private List<Long> blocks(Handle handle, AuditFilter filter, long before) {
    long top = Math.min(before - 1, newest(handle)) / BLOCK;
    long unsummarised = firstUnsummarised(handle);
    List<Long> blocks = new ArrayList<>();
    for (long block = top; block >= unsummarised && blocks.size() <= MOST_BLOCKS; block--) {
      blocks.add(block);
    }
    blocks.addAll(
        filter
            .onSummaries(database.shared())
            .and("block <= ?", Math.min(top, unsummarised - 1))
            .select(
                handle,
                "DISTINCT block FROM audit_summary",
                "ORDER BY block DESC LIMIT " + (MOST_BLOCKS + 1))
            .mapTo(Long.class)
            .list());
    return blocks;
  }

  static long newest(Handle handle) {
    return handle.select("SELECT COALESCE(MAX(seq), 0) FROM audit").mapTo(Long.class).one();
  }

  /** The block of the oldest record that no summary covers. */
  static long firstUnsummarised(Handle handle) {
    return handle
        .select(
            """
        SELECT COALESCE(MIN(seq), (SELECT COALESCE(MAX(seq), 0) + 1 FROM audit)) / 1024 FROM audit
        WHERE seq >= (SELECT (COALESCE(MAX(block), -1) + 1) * 1024 FROM audit_summary)
        """)
        .mapTo(Long.class)
        .one();
  }

  /**
   * The records after a number, oldest first. A page may be short, even empty, and still have a
   * next.
   */
  public Page<AuditRecord> after(AuditFilter filter, int limit, long after) {
    return after(filter, limit, after, MOST_PAGE_SIZE);
  }

  /** The page ends with the first record that takes it past the size. */
  Page<AuditRecord> after(AuditFilter filter, int limit, long after, int mostSize) {
    return database.read(
        handle -> {
          // Records that arrive meanwhile are left out, or they could pass an earlier block's.
          long newest = newest(handle);
          Span span = new Span(Math.min(after, newest) + 1, newest, false);
          return page(
              handle, filter, blocksAfter(handle, filter, after, newest), span, limit, mostSize);
        });
  }

  /** The blocks that may hold a match, oldest first, and one more than a page looks through. */
  private List<Long> blocksAfter(Handle handle, AuditFilter filter, long after, long newest) {
    long first = (after + 1) / BLOCK;
    long unsummarised = firstUnsummarised(handle);
    List<Long> blocks =
        new ArrayList<>(
            filter
                .onSummaries(database.shared())
                .and("block >= ?", first)
                .and("block < ?", unsummarised)
                .select(
                    handle,
                    "DISTINCT block FROM audit_summary",
                    "ORDER BY block LIMIT " + (MOST_BLOCKS + 1))
                .mapTo(Long.class)
                .list());
    for (long block = Math.max(first, unsummarised);
        block <= newest / BLOCK && blocks.size() <= MOST_BLOCKS;
        block++) {
      blocks.add(block);
    }
    return blocks;
  }
}
