package dev.toolgate.console.view;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How far back the audit page looks. */
public enum TimeRange {
  HOUR("Last hour", Duration.ofHours(1), 30),
  DAY("Last 24 hours", Duration.ofDays(1), 24),
  WEEK("Last 7 days", Duration.ofDays(7), 28),
  MONTH("Last 30 days", Duration.ofDays(30), 30),
  ALL("All time", null, 30),
  CUSTOM("From and to", null, 30);

  private final String label;
  private final @Nullable Duration length;
  private final int bars;

  TimeRange(String label, @Nullable Duration length, int bars) {
    this.label = label;
    this.length = length;
    this.bars = bars;
  }

  public String label() {
    return label;
  }

  /** Null if it does not count back from now. */
  public @Nullable Duration length() {
    return length;
  }

  /** How many bars its chart has. */
  public int bars() {
    return bars;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
