package dev.toolgate.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimeShareTest {
  private static final long MS = 1_000_000;
  private long now;
  private int weight = 1;
  private final TimeShare.Peers peers = new TimeShare.Peers(0.2, () -> now);
  private final TimeShare busy = new TimeShare(peers);
  private final TimeShare other = new TimeShare(peers);

  /**
   * Has the owners work without a break for ten seconds, and gives the milliseconds that they got.
   */
  private long worked(Runnable meanwhile, TimeShare... owners) {
    long worked = 0;
    for (long end = now + 10_000 * MS; now < end; worked += 10) {
      meanwhile.run();
      now += Stream.of(owners).mapToLong(TimeShare::rest).max().orElseThrow() + 10 * MS;
      for (TimeShare owner : owners) {
        owner.active();
        owner.spend(weight, 10 * MS);
      }
    }
    return worked;
  }

  @Test
  void aLoneOwnerNeverRests() {
    assertThat(worked(() -> {}, busy)).isEqualTo(10_000);
  }

  @Test
  void besideAModestOwnerItKeepsToItsShare() {
    assertThat(worked(other::active, busy)).isBetween(2000L, 2100L);
    assertThat(other.rest()).isZero();
    assertThat(worked(() -> {}, busy)).as("once the other has gone").isGreaterThan(9000);
  }

  @Test
  void twoBusyOwnersSoonStopRestingForEachOther() {
    assertThat(worked(() -> {}, busy, other)).isGreaterThan(9000);
  }

  @Test
  void oneLongTaskCostsASecondAtMost() {
    other.active();
    busy.spend(1, 60_000 * MS);
    assertThat(busy.rest()).isEqualTo(1000 * MS);
  }

  @Test
  void anOwnerJustOverItsShareIsStillMadeRoomFor() {
    long start = now;
    long[] spent = {0};
    Runnable aQuarterOfACore =
        () -> {
          other.active();
          other.spend(1, (now - start) / 4 - spent[0]);
          spent[0] = (now - start) / 4;
        };
    assertThat(worked(aQuarterOfACore, busy)).isBetween(2500L, 3500L);
    assertThat(other.rest()).isZero();
  }

  @Test
  void workThatWeighsDoubleGetsHalfTheTimeButNoLessBesideItsLike() {
    weight = 2;
    assertThat(worked(other::active, busy)).isBetween(1000L, 1100L);
    worked(() -> {}, busy, other);
    assertThat(worked(() -> {}, busy, other)).isGreaterThan(9000);
  }
}
