package dev.toolgate.audit;

import dev.toolgate.problem.Problem;
import io.micronaut.core.annotation.Introspected;
import io.micronaut.http.annotation.QueryValue;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of a search, as they were typed. A blank one is absent. */
@Introspected
public record AuditQuery(
    @QueryValue @Nullable String type,
    @QueryValue @Nullable String connection,
    @QueryValue @Nullable String tool,
    @QueryValue @Nullable String since,
    @QueryValue @Nullable String until,
    @QueryValue @Nullable String text) {

  /** Throws a 422 problem for a type or a time that is not valid. */
  public AuditFilter filter() {
    return new AuditFilter(
        given(type, AuditQuery::readType),
        given(connection, name -> name),
        given(tool, name -> name),
        given(since, time -> readTime("since", time)),
        given(until, time -> readTime("until", time)),
        given(text, word -> word));
  }

  private static <T> @Nullable T given(@Nullable String value, Function<String, T> read) {
    return value == null || value.isBlank() ? null : read.apply(value.replace('\0', ' ').strip());
  }

  private static Event.Type readType(String word) {
    return Stream.of(Event.Type.values())
        .filter(type -> type.toString().equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () -> Problem.invalid("type must be one of " + List.of(Event.Type.values()) + "."));
  }

  private static Instant readTime(String name, String text) {
    try {
      // In a query, an offset's plus sign arrives as a space.
      Instant time =
          text.length() == 10
              ? LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC)
              : OffsetDateTime.parse(text.replace(' ', '+')).toInstant();
      return Instant.ofEpochMilli(time.toEpochMilli());
    } catch (DateTimeParseException | ArithmeticException e) {
      throw Problem.invalid(
          name + " must be a date or an RFC 3339 time, such as 2026-01-31T09:00:00Z.");
    }
  }
}
