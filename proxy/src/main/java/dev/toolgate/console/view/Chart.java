package dev.toolgate.console.view;

import dev.toolgate.audit.AuditLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How many of a search's calls ran, asked a person and were denied, in equal steps of time.
 *
 * @param complete false if there were too many records to count the older ones
 */
public record Chart(List<Bar> bars, Instant end, boolean complete) {
  /** The height of the tallest bar, in the drawing's units. */
  public static final int HEIGHT = 1000;

  /** So that one denial among thousands of calls can still be seen. */
  private static final int THINNEST = 12;

  /** One step's counts, by {@link LoggedVerdict}. */
  public record Bar(Instant start, Map<LoggedVerdict, Long> counts) {
    public long count(LoggedVerdict outcome) {
      return counts.getOrDefault(outcome, 0L);
    }

    public String words() {
      return Stream.of(LoggedVerdict.values())
          .map(outcome -> count(outcome) + " " + outcome)
          .collect(Collectors.joining(", "));
    }
  }

  /** A piece of a bar, measured from the top of the drawing. */
  public record Block(LoggedVerdict outcome, long y, long height) {}

  /** Takes the counts from a function of the length of a step. */
  public static Chart of(
      Instant start, Instant end, int steps, Function<Duration, AuditLog.Counts> counter) {
    long millis = Math.max(1, Duration.between(start, end).toMillis());
    Duration step = Duration.ofMillis((millis + steps - 1) / steps);
    List<Bar> bars =
        IntStream.range(0, steps)
            .mapToObj(i -> new Bar(start.plus(step.multipliedBy(i)), new HashMap<>()))
            .toList();
    AuditLog.Counts counted = counter.apply(step);
    for (AuditLog.Count count : counted.counts()) {
      LoggedVerdict outcome = LoggedVerdict.of(count.type());
      if (outcome != null) {
        bars.get(count.step()).counts.merge(outcome, count.records(), Long::sum);
      }
    }
    return new Chart(bars, end, counted.complete());
  }

  public long total(LoggedVerdict outcome) {
    return bars.stream().mapToLong(bar -> bar.count(outcome)).sum();
  }

  public List<Block> blocks(Bar bar) {
    long peak =
        bars.stream()
            .mapToLong(each -> each.counts.values().stream().reduce(0L, Long::sum))
            .max()
            .orElse(0);
    List<Block> blocks = new ArrayList<>();
    long y = HEIGHT;
    for (LoggedVerdict outcome : LoggedVerdict.values()) {
      if (bar.count(outcome) > 0) {
        long height = Math.max(THINNEST, bar.count(outcome) * (HEIGHT - 2 * THINNEST) / peak);
        y -= height;
        blocks.add(new Block(outcome, y, height));
      }
    }
    return blocks;
  }
}
