package dev.toolgate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.audit.RecordQueue.Item;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RecordQueueTest {
  private static final String LARGE = "x".repeat(1 << 20);

  private final RecordQueue queue = new RecordQueue();

  private static Item item(String connection, long number, String detail, boolean awaited) {
    return new Item(
        connection,
        new AuditEntry(number, "type", connection, null, null, detail),
        awaited ? new CompletableFuture<>() : null);
  }

  private static List<String> names(List<Item> items) {
    return items.stream().map(item -> item.connection() + item.entry().time()).toList();
  }

  @Test
  void aFloodTakesNeitherAnothersTurnNorItsRoom() {
    int flooded = 0;
    for (; queue.hasRoomFor(item("bad", 0, LARGE, true)); flooded++) {
      queue.add(item("bad", flooded, LARGE, true));
    }
    assertThat(flooded).isEqualTo(128);
    assertThat(queue.hasRoomFor(item("good", 0, LARGE, true))).isTrue();
    queue.add(item("good", 0, "", false));
    queue.add(item("good", 1, "", true));
    assertThat(names(queue.take())).containsExactly("bad0", "good0", "good1");
    assertThat(names(queue.take())).containsExactly("bad1");
  }

  @Test
  void whatAFailedCommitReturnsKeepsItsPlace() {
    queue.add(item("a", 0, "", false));
    queue.add(item("a", 1, "", false));
    List<Item> failed = queue.take();
    queue.add(item("a", 2, "", true));
    queue.putBack(failed);
    assertThat(names(queue.take())).containsExactly("a0", "a1", "a2");
    assertThat(List.of(queue.isEmpty(), queue.awaited())).containsExactly(true, false);
  }
}
