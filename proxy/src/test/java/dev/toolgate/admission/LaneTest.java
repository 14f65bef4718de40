package dev.toolgate.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LaneTest {
  private final Queue<Runnable> workers = new ArrayDeque<>();
  private final List<String> done = new ArrayList<>();
  private final TimeShare.Peers peers = new TimeShare.Peers(1, () -> done.size() * 1_000_000L);
  private final Lane busy = new Lane(workers::add, new TimeShare(peers), 1);

  @Test
  void aThousandQueuedTasksDelayAnotherLaneByOneTurn() {
    IntStream.range(0, 1000).forEach(n -> busy.execute(() -> done.add("busy " + n)));
    new Lane(workers::add, new TimeShare(peers), 1).execute(() -> done.add("other"));
    assertThat(workers).as("threads in use").hasSize(2);

    while (!workers.isEmpty()) {
      workers.remove().run();
    }
    assertThat(done)
        .hasSize(1001)
        .startsWith("busy 0", "busy 1", "other", "busy 2")
        .endsWith("busy 999");
  }

  @Test
  void aTaskThatFailsDoesNotStopItsLane() {
    busy.execute(() -> Integer.parseInt("x"));
    busy.execute(() -> done.add("in a lane: " + Lane.isCurrent()));

    assertThatThrownBy(workers.remove()::run).isInstanceOf(NumberFormatException.class);
    assertThat(Lane.isCurrent()).isFalse();
    workers.remove().run();
    assertThat(done).containsExactly("in a lane: true");
  }
}
