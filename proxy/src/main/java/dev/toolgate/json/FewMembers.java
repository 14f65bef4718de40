package dev.toolgate.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A small object's members, in order. It takes a quarter of a hash table's memory, and keeps no
 * view of itself, so that walking a large tree gives the collector nothing new to follow.
 */
final class FewMembers extends AbstractMap<String, JsonNode> {
  /** Past this many, a search by hash is faster. */
  static final int MOST = 12;

  private static final Object[] NONE = {};

  /** Keys and values in turn. */
  private @Nullable Object[] slots = NONE;

  private int size;

  @Override
  public int size() {
    return size;
  }

  @Override
  public @Nullable JsonNode get(Object key) {
    int at = indexOf(key);
    return at < size ? value(at) : null;
  }

  @Override
  public @Nullable JsonNode put(String key, JsonNode value) {
    int at = indexOf(key);
    if (2 * at == slots.length) {
      slots = Arrays.copyOf(slots, Math.max(4, 2 * slots.length));
    }
    JsonNode earlier = (JsonNode) slots[2 * at + 1];
    slots[2 * at] = key;
    slots[2 * at + 1] = value;
    size = Math.max(size, at + 1);
    return earlier;
  }

  private int indexOf(Object key) {
    int at = 0;
    while (at < size && !Objects.equals(key, slots[2 * at])) {
      at++;
    }
    return at;
  }

  private JsonNode value(int at) {
    return (JsonNode) requireNonNull(slots[2 * at + 1]);
  }

  @Override
  public Collection<JsonNode> values() {
    return new View<>(this::value);
  }

  @Override
  public Set<Entry<String, JsonNode>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public Iterator<Entry<String, JsonNode>> iterator() {
        return new View<Entry<String, JsonNode>>(Member::new).iterator();
      }
    };
  }

  private final class Member extends SimpleEntry<String, JsonNode> {
    Member(int at) {
      super((String) requireNonNull(slots[2 * at]), value(at));
    }

    @Override
    public JsonNode setValue(JsonNode value) {
      put(getKey(), value);
      return super.setValue(value);
    }
  }

  private final class View<T> extends AbstractList<T> {
    private final IntFunction<T> item;

    View(IntFunction<T> item) {
      this.item = item;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public T get(int at) {
      return item.apply(Objects.checkIndex(at, size));
    }

    @Override
    public T remove(int at) {
      T removed = get(at);
      size--;
      System.arraycopy(slots, 2 * at + 2, slots, 2 * at, 2 * (size - at));
      Arrays.fill(slots, 2 * size, 2 * size + 2, null);
      return removed;
    }
  }
}
