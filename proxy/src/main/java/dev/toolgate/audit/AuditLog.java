package dev.toolgate.audit;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.api.Page;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.store.Database;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Searches and counts the log. A summary of each full block of records stands in for indexes, which
 * would slow every call. All methods block.
 */
@Singleton
public final class AuditLog {
  static final int BLOCK = 1024;
  private static final long HOUR = Duration.ofHours(1).toMillis();

  /** The most blocks that one page searches before it returns a cursor. */
  private static final int MOST_BLOCKS = 48;

  private static final int SUMMARISED_AT_ONCE = 64;
  private static final int MOST_PAGE_SIZE = 8 << 20;

  private final Database database;

  /**
   * Which records; null means any.
   *
   * @param text what the tool, arguments or detail contain, in any case of ASCII letters
   */
  public record Filter(
      Event.@Nullable Type type,
      @Nullable String connection,
      @Nullable String tool,
      @Nullable Instant since,
      @Nullable String text) {
    /** Reads a request's parameters, of which an empty one is absent. */
    public static Filter of(
        @Nullable String type,
        @Nullable String connection,
        @Nullable String tool,
        @Nullable String since,
        @Nullable String text) {
      return new Filter(
          given(type, Filter::type),
          given(connection, name -> name),
          given(tool, name -> name),
          given(since, Filter::time),
          given(text, word -> word));
    }

    private static <T> @Nullable T given(@Nullable String value, Function<String, T> read) {
      return value == null || value.isEmpty() ? null : read.apply(value.replace('\0', ' '));
    }

    private static Event.Type type(String word) {
      return Stream.of(Event.Type.values())
          .filter(type -> type.toString().equals(word))
          .findFirst()
          .orElseThrow(
              () -> Problem.invalid("type must be one of " + List.of(Event.Type.values()) + "."));
    }

    private static Instant time(String text) {
      try {
        // In a query, an offset's plus sign arrives as a space.
        Instant time =
            text.length() == 10
                ? LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC)
                : OffsetDateTime.parse(text.replace(' ', '+')).toInstant();
        return Instant.ofEpochMilli(time.toEpochMilli());
      } catch (DateTimeParseException | ArithmeticException e) {
        throw Problem.invalid(
            "since must be a date or an RFC 3339 time, such as 2026-01-31T09:00:00Z.");
      }
    }
  }

  /** How many records of a type an hour has. */
  public record Count(Instant hour, String type, long records) {}

  public AuditLog(Database database) {
    this.database = database;
  }

  /** Newest first. A page may be short, even empty, and still have a next. */
  public Page<AuditRecord> search(Filter filter, int limit, long before) {
    return database.read(
        handle -> {
          List<AuditRecord> found = new ArrayList<>();
          List<Long> blocks = blocks(handle, filter, before);
          long size = 0;
          for (long block : blocks.subList(0, Math.min(blocks.size(), MOST_BLOCKS))) {
            Conditions where =
                new Conditions(filter)
                    .and("seq >= ?", block * BLOCK)
                    .and("seq < ?", Math.min(before, (block + 1) * BLOCK))
                    .and("time >= ?", filter.since() == null ? null : filter.since().toEpochMilli())
                    .containing(filter.text(), database.shared());
            try (var records =
                handle
                    .select(
                        "SELECT "
                            + AuditEntry.COLUMNS
                            + " FROM audit WHERE "
                            + where.sql
                            + " ORDER BY seq DESC LIMIT "
                            + (limit + 1 - found.size()),
                        where.values.toArray())
                    .map((row, context) -> AuditRecord.read(row))
                    .iterator()) {
              while (records.hasNext()) {
                AuditRecord next = records.next();
                if (found.size() == limit || size > MOST_PAGE_SIZE) {
                  return new Page<>(found, Long.toString(next.seq() + 1));
                }
                found.add(next);
                size += next.entry().size();
              }
            }
          }
          return new Page<>(
              found,
              blocks.size() > MOST_BLOCKS
                  ? Long.toString((blocks.get(MOST_BLOCKS) + 1) * BLOCK)
                  : null);
        });
  }

  /** From the hour in which {@code since} falls, oldest first. */
  public List<Count> counts(Instant since) {
    long hour = since.toEpochMilli() / HOUR;
    return database.read(
        handle ->
            handle
                .select(
                    """
        SELECT hour, type, SUM(records) FROM (
          SELECT hour, type, records FROM audit_summary WHERE hour >= ?
          UNION ALL SELECT time / 3600000, type, 1 FROM audit
          WHERE seq >= (SELECT (COALESCE(MAX(block), -1) + 1) * 1024 FROM audit_summary) AND time >= ?
        ) AS counted GROUP BY hour, type ORDER BY hour, type
        """,
                    hour,
                    hour * HOUR)
                .map(
                    (row, context) ->
                        new Count(
                            Instant.ofEpochMilli(row.getLong(1) * HOUR),
                            row.getString(2),
                            row.getLong(3)))
                .list());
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
          SELECT seq / 1024 AS block, time / 3600000 AS hour, type, connection, tool, COUNT(*) AS records
          FROM audit WHERE seq >= ? AND seq < ? GROUP BY 1, 2, 3, 4, 5
          """,
                        from * BLOCK,
                        to * BLOCK)
                    .mapToMap()
                    .list());
    database.update(
        handle -> {
          // The summary is stored unless another replica has stored it, or retention has pruned the
          // block.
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
  private static List<Long> blocks(Handle handle, Filter filter, long before) {
    long top = Math.min(before - 1, newest(handle)) / BLOCK;
    long unsummarised = firstUnsummarised(handle);
    List<Long> blocks = new ArrayList<>();
    for (long block = top; block >= unsummarised && blocks.size() <= MOST_BLOCKS; block--) {
      blocks.add(block);
    }
    Conditions where =
        new Conditions(filter)
            .and("block <= ?", Math.min(top, unsummarised - 1))
            .and(
                "hour + 0 >= ?",
                filter.since() == null ? null : filter.since().toEpochMilli() / HOUR);
    blocks.addAll(
        handle
            .select(
                "SELECT DISTINCT block FROM audit_summary WHERE "
                    + where.sql
                    + " ORDER BY block DESC LIMIT "
                    + (MOST_BLOCKS + 1),
                where.values.toArray())
            .mapTo(Long.class)
            .list());
    return blocks;
  }

  private static long newest(Handle handle) {
    return handle.select("SELECT COALESCE(MAX(seq), 0) FROM audit").mapTo(Long.class).one();
  }

  /** The block of the oldest record that no summary covers. */
  private static long firstUnsummarised(Handle handle) {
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
   * Builds a WHERE clause. It starts with the conditions on the columns that records and summaries
   * share.
   */
  private static final class Conditions {
    final StringBuilder sql = new StringBuilder("1 = 1");
    final List<Object> values = new ArrayList<>();

    Conditions(Filter filter) {
      and("type = ?", filter.type() == null ? null : filter.type().toString());
      and("connection = ?", filter.connection());
      and("tool = ?", filter.tool());
    }

    Conditions and(String condition, @Nullable Object value) {
      if (value != null) {
        sql.append(" AND ").append(condition);
        values.add(value);
      }
      return this;
    }

    Conditions containing(@Nullable String text, boolean postgres) {
      if (text == null) {
        return this;
      }
      // The columns hold JSON, so the text is looked for as JSON would write it.
      String quoted = Json.text(TextNode.valueOf(text));
      String literal = quoted.substring(1, quoted.length() - 1).replaceAll("[!%_]", "!$0");
      return and(
          "COALESCE(tool, '') || ' ' || COALESCE(arguments, '') || detail "
              + (postgres ? "ILIKE" : "LIKE")
              + " ? ESCAPE '!'",
          "%" + literal + "%");
    }
  }
}
