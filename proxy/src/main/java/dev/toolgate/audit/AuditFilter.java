package dev.toolgate.audit;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which records; null means any. Names and text match in any case.
 *
 * @param tool a full name, or what follows any {@code __} in one
 * @param until the first moment that is left out
 * @param text what the connection, tool, arguments or detail contain
 */
public record AuditFilter(
    Event.@Nullable Type type,
    @Nullable String connection,
    @Nullable String tool,
    @Nullable Instant since,
    @Nullable Instant until,
    @Nullable String text) {
  public static final AuditFilter ANY = new AuditFilter(null, null, null, null, null, null);

  static final long HOUR = Duration.ofHours(1).toMillis();

  public AuditFilter between(@Nullable Instant from, @Nullable Instant to) {
    return new AuditFilter(type, connection, tool, from, to, text);
  }

  /** For the table {@code audit}. */
  Conditions onRecords(boolean postgres) {
    Conditions where =
        shared(postgres)
            .and("time >= ?", since == null ? null : since.toEpochMilli())
            .and("time < ?", until == null ? null : until.toEpochMilli());
    if (text == null) {
      return where;
    }
    // The columns hold JSON, so the text is looked for as JSON would write it.
    String quoted = Json.text(TextNode.valueOf(text));
    return like(
        where,
        "COALESCE(connection, '') || ' ' || COALESCE(tool, '') || ' ' || COALESCE(arguments, '') || detail",
        true,
        quoted.substring(1, quoted.length() - 1),
        true,
        postgres);
  }

  /** For the table {@code audit_summary}, which knows only the hour, and no text. */
  Conditions onSummaries(boolean postgres) {
    // Adding 0 keeps SQLite off the index of hours, so that it reads the blocks in their order.
    return shared(postgres)
        .and("hour + 0 >= ?", since == null ? null : since.toEpochMilli() / HOUR)
        .and("hour + 0 <= ?", until == null ? null : (until.toEpochMilli() - 1) / HOUR);
  }

  private Conditions shared(boolean postgres) {
    Conditions where = new Conditions().and("type = ?", type == null ? null : type.toString());
    if (connection != null) {
      like(where, "connection", false, connection, false, postgres);
    }
    return tool == null ? where : like(where, "'__' || tool", true, "__" + tool, false, postgres);
  }

  /** Requires a column to be the text in any case, but for anything before or after if allowed. */
  private static Conditions like(
      Conditions where,
      String column,
      boolean before,
      String text,
      boolean after,
      boolean postgres) {
    if (text.chars().allMatch(c -> c < 0x80)) {
      return where.and(
          column + (postgres ? " ILIKE" : " LIKE") + " ? ESCAPE '!'",
          (before ? "%" : "") + text.replaceAll("[!%_]", "!$0") + (after ? "%" : ""));
    }
    // SQLite, and PostgreSQL in some locales, know only the cases of ASCII letters.
    String pattern =
        text.codePoints()
            .mapToObj(c -> postgres ? inRegex(c) : inGlob(c))
            .collect(Collectors.joining());
    return postgres
        ? where.and("(" + column + ") ~ ?", (before ? "" : "^") + pattern + (after ? "" : "$"))
        : where.and(column + " GLOB ?", (before ? "*" : "") + pattern + (after ? "*" : ""));
  }

  private static String inGlob(int c) {
    return Character.isLetter(c) || "*?[".indexOf(c) >= 0
        ? "[" + cases(c, "") + "]"
        : Character.toString(c);
  }

  private static String inRegex(int c) {
    boolean plain = c >= 0x80 || Character.isLetterOrDigit(c);
    return plain ? "(?:" + cases(c, "|") + ")" : "\\" + Character.toString(c);
  }

  private static String cases(int c, String between) {
    return IntStream.of(c, Character.toLowerCase(c), Character.toUpperCase(c))
        .distinct()
        .mapToObj(Character::toString)
        .collect(Collectors.joining(between));
  }
}
