package dev.toolgate.audit;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The entries that wait for a commit. Each connection's keep their order, and each connection has
 * its own room and its own slice of every commit. It is not thread-safe.
 */
final class RecordQueue {
  private static final long SLICE = 256 << 10;
  private static final long MOST_OF_A_CONNECTION = 128 << 20;
  private static final long MOST_UNAWAITED_OF_A_CONNECTION = 8 << 20;
  private static final long MOST_UNAWAITED = 64 << 20;

  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private long unawaited;
  private int waiters;

  /**
   * An entry, someone who waits for all before it, or both.
   *
   * @param committed null if nobody waits
   */
  record Item(
      @Nullable String connection,
      @Nullable AuditEntry entry,
      @Nullable CompletableFuture<@Nullable Void> committed) {
    long size() {
      return entry == null ? 0 : entry.size();
    }
  }

  private static final class Lane {
    final Deque<Item> items = new ArrayDeque<>();
    long size;
    long unawaited;
  }

  boolean hasRoomFor(Item item) {
    Lane lane = lanes.get(key(item));
    return item.committed() != null
        ? lane == null || lane.size <= MOST_OF_A_CONNECTION
        : unawaited <= MOST_UNAWAITED
            && (lane == null || lane.unawaited <= MOST_UNAWAITED_OF_A_CONNECTION);
  }

  void add(Item item) {
    account(item, 1).items.addLast(item);
  }

  /** Returns items that were taken to the front of their lanes. */
  void putBack(List<Item> items) {
    for (int i = items.size() - 1; i >= 0; i--) {
      account(items.get(i), 1).items.addFirst(items.get(i));
    }
  }

  /** Removes what the next commit should hold: a slice of each lane, or one larger entry. */
  List<Item> take() {
    List<Item> taken = new ArrayList<>();
    for (Lane lane : lanes.values()) {
      for (long size = 0; size < SLICE && !lane.items.isEmpty(); ) {
        Item item = lane.items.removeFirst();
        account(item, -1);
        taken.add(item);
        size += item.size();
      }
    }
    lanes.values().removeIf(lane -> lane.items.isEmpty());
    return taken;
  }

  List<String> connections() {
    return List.copyOf(lanes.keySet());
  }

  boolean isEmpty() {
    return lanes.isEmpty();
  }

  boolean awaited() {
    return waiters > 0;
  }

  /** Whether there is enough for a commit, even though nobody may be waiting. */
  boolean full() {
    return unawaited >= SLICE;
  }

  private Lane account(Item item, int sign) {
    Lane lane = lanes.computeIfAbsent(key(item), unused -> new Lane());
    lane.size += sign * item.size();
    if (item.committed() == null) {
      lane.unawaited += sign * item.size();
      unawaited += sign * item.size();
    } else {
      waiters += sign;
    }
    return lane;
  }

  private static String key(Item item) {
    return requireNonNullElse(item.connection(), "");
  }
}
