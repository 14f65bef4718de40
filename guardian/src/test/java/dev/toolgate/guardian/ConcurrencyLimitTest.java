package dev.toolgate.guardian;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConcurrencyLimitTest {
  private final ConcurrencyLimit slots = new ConcurrencyLimit(1, 2);
  private final List<Integer> started = new ArrayList<>();
  private final List<CompletableFuture<Boolean>> done =
      Stream.generate(CompletableFuture<Boolean>::new).limit(4).toList();

  private boolean offer(int task) {
    return slots.offer(() -> started.add(task), done.get(task));
  }

  @Test
  void boundsWhatRunsAndWhatWaitsAndSkipsWhatGaveUp() {
    assertThat(List.of(offer(0), offer(1), offer(2), offer(3)))
        .containsExactly(true, true, true, false);
    done.get(1).complete(true);
    assertThat(started).containsExactly(0);
    done.get(0).complete(true);
    done.get(2).complete(true);
    assertThat(offer(3)).isTrue();
    assertThat(started).containsExactly(0, 2, 3);
  }
}
