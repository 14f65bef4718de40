package dev.toolgate.console.view;

import dev.toolgate.audit.AuditLog;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How many calls ran, asked a person and were denied, in equal steps of time up to now. */
public record Chart(Span span, List<Bar> bars) {
  /** The height of the tallest bar, in the drawing's units. */
  public static final int HEIGHT = 1000;

  /** So that one denial among thousands of calls can still be seen. */
  private static final int THINNEST = 12;

  /** How far back a chart goes. */
  public enum Span {
    DAY(24, 1),
    WEEK(28, 6),
    MONTH(30, 24);

    private final int bars;
    private final int hoursEach;

    Span(int bars, int hoursEach) {
      this.bars = bars;
      this.hoursEach = hoursEach;
    }

    /** A day, unless the word names another. */
    public static Span of(String word) {
      return Stream.of(values())
          .filter(span -> span.toString().equals(word))
          .findFirst()
          .orElse(DAY);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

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

  public static Chart of(
      Span span, Instant now, Function<Instant, List<AuditLog.Count>> countsSince) {
    Duration step = Duration.ofHours(span.hoursEach);
    Instant start =
        now.truncatedTo(ChronoUnit.HOURS)
            .plus(Duration.ofHours(1))
            .minus(step.multipliedBy(span.bars));
    List<Bar> bars =
        IntStream.range(0, span.bars)
            .mapToObj(i -> new Bar(start.plus(step.multipliedBy(i)), new HashMap<>()))
            .toList();
    for (AuditLog.Count count : countsSince.apply(start)) {
      LoggedVerdict outcome = LoggedVerdict.of(count.type());
      long place = Duration.between(start, count.hour()).dividedBy(step);
      if (outcome != null && place < bars.size()) {
        bars.get((int) place).counts.merge(outcome, count.records(), Long::sum);
      }
    }
    return new Chart(span, bars);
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
