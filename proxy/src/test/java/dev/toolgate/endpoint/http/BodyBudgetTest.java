package dev.toolgate.endpoint.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BodyBudgetTest {
  private final BodyBudget budget = new BodyBudget(10);
  private final List<String> granted = new ArrayList<>();

  @Test
  void requestsPastTheBudgetWaitTheirTurn() {
    BodyBudget.Share first = reserve("first", 8);
    reserve("second", 6);
    reserve("third", 2);
    assertThat(granted).containsExactly("first");

    first.shrinkTo(4);
    assertThat(granted).containsExactly("first", "second");

    first.release();
    assertThat(granted).containsExactly("first", "second", "third");
  }

  @Test
  void leavingTheQueueOrReleasingTwiceFreesNothingMore() {
    BodyBudget.Share first = reserve("first", 10);
    reserve("gone", 10).release();
    first.release();
    first.release();
    reserve("second", 10);
    reserve("third", 1);

    assertThat(granted).containsExactly("first", "second");
  }

  private BodyBudget.Share reserve(String name, int bytes) {
    return budget.reserve(bytes, () -> granted.add(name));
  }
}
