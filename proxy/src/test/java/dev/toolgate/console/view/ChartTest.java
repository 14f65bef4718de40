package dev.toolgate.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.audit.AuditLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChartTest {
  private static final Instant HOUR = Instant.parse("2026-03-02T10:00:00Z");

  private final Chart chart =
      Chart.of(
          HOUR.minus(Duration.ofHours(23)),
          HOUR.plus(Duration.ofHours(1)),
          24,
          step ->
              new AuditLog.Counts(
                  List.of(
                      new AuditLog.Count(0, "approval_requested", 2),
                      new AuditLog.Count(23, "call_forwarded", 100_000),
                      new AuditLog.Count(23, "call_finished", 100_000),
                      new AuditLog.Count(23, "firewall_block", 1),
                      new AuditLog.Count(23, "command_blocked", 1)),
                  true));

  @Test
  void theBarsDivideTheRangeAndEachCallCountsOnce() {
    assertThat(chart.bars().get(0).words()).isEqualTo("0 allowed, 2 asked, 0 denied");
    assertThat(chart.bars().get(23).start()).isEqualTo(HOUR);
    assertThat(chart.bars().get(23).words()).isEqualTo("100000 allowed, 0 asked, 2 denied");
  }

  @Test
  void aFewDenialsAmongManyCallsStayVisibleAndInsideTheDrawing() {
    assertThat(chart.blocks(chart.bars().get(23)))
        .hasSize(2)
        .allMatch(block -> block.height() >= Chart.HEIGHT / 100 && block.y() >= 0);
  }
}
