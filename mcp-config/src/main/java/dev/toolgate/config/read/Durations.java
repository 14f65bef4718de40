package dev.toolgate.config.read;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lengths of time as people type them: {@code 15s}, {@code 10 min}, {@code 1h30m}, {@code 90d}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\G\\s*(\\d{1,9})\\s*([a-z]+)");
  private static final List<Map.Entry<Duration, List<String>>> UNITS =
      List.of(
          Map.entry(Duration.ofDays(1), List.of("d", "day", "days")),
          Map.entry(Duration.ofHours(1), List.of("h", "hr", "hour", "hours")),
          Map.entry(Duration.ofMinutes(1), List.of("m", "min", "minute", "minutes")),
          Map.entry(Duration.ofSeconds(1), List.of("s", "sec", "second", "seconds")),
          Map.entry(Duration.ofMillis(1), List.of("ms")));

  private Durations() {}

  /** Null if the text is no length of time. A bare number is none, as its unit would be a guess. */
  public static @Nullable Duration parse(String text) {
    Matcher part = PART.matcher(text);
    Duration total = Duration.ZERO;
    int end = 0;
    while (part.find()) {
      String word = part.group(2);
      var unit = UNITS.stream().filter(each -> each.getValue().contains(word)).findFirst();
      if (unit.isEmpty()) {
        return null;
      }
      total = total.plus(unit.get().getKey().multipliedBy(Long.parseLong(part.group(1))));
      end = part.end();
    }
    return end > 0 && end == text.length() ? total : null;
  }

  /** The length in the largest unit that divides it. */
  public static String format(Duration duration) {
    for (var unit : UNITS) {
      if (duration.toMillis() % unit.getKey().toMillis() == 0) {
        return duration.dividedBy(unit.getKey()) + unit.getValue().get(0);
      }
    }
    throw new IllegalStateException("a millisecond divides every length");
  }
}
