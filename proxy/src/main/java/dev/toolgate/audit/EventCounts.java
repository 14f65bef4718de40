package dev.toolgate.audit;

import dev.toolgate.json.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Events that have no records of their own, by connection and type, until their count has one. */
final class EventCounts {
  private final Map<Key, Long> counts = new ConcurrentHashMap<>();

  private record Key(Event.Type type, @Nullable String connection) {}

  void add(Event.Type type, @Nullable String connection) {
    counts.merge(new Key(type, connection), 1L, Long::sum);
  }

  /** Counts an event and gives true, unless it is the first of its kind since the last drain. */
  boolean addIfRepeated(Event.Type type, @Nullable String connection) {
    return counts.merge(new Key(type, connection), 0L, (count, none) -> count + 1) > 0;
  }

  /** Hands over a record of each count, and starts again from nothing. */
  void drain(Consumer<Event> log) {
    for (Key key : List.copyOf(counts.keySet())) {
      Long count = counts.remove(key);
      if (count != null && count > 0) {
        log.accept(
            new Event(key.type(), key.connection(), null, null, Json.object().put("count", count)));
      }
    }
  }
}
