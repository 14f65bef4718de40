package dev.toolgate.console.view;

import dev.toolgate.audit.AuditFilter;
import dev.toolgate.policy.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the audit page is asked for. The filter's times are those of the range. */
public record AuditSearch(AuditFilter filter, TimeRange range) {
  /** Without a range, the bare page shows a day, and a link with a filter all time. */
  public static AuditSearch of(AuditFilter asked, @Nullable String word, Instant now) {
    boolean timed = asked.since() != null || asked.until() != null;
    TimeRange range =
        Words.find(TimeRange.class, word)
            .orElse(
                timed
                    ? TimeRange.CUSTOM
                    : asked.equals(AuditFilter.ANY) ? TimeRange.DAY : TimeRange.ALL);
    Duration length = range.length();
    return new AuditSearch(
        range == TimeRange.CUSTOM
            ? asked
            : asked.between(length == null ? null : now.minus(length), null),
        range);
  }

  /** A field's value; empty if it has none. */
  public static String value(@Nullable Object field) {
    return Objects.toString(field, "");
  }

  /** The filter as the API takes it. */
  public String query() {
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("type", value(filter.type()));
    fields.put("connection", value(filter.connection()));
    fields.put("tool", value(filter.tool()));
    fields.put("since", value(filter.since()));
    fields.put("until", value(filter.until()));
    fields.put("text", value(filter.text()));
    return fields.entrySet().stream()
        .filter(field -> !field.getValue().isEmpty())
        .map(field -> field.getKey() + "=" + Text.inUrl(field.getValue()) + "&")
        .collect(Collectors.joining());
  }
}
