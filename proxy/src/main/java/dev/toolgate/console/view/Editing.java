package dev.toolgate.console.view;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an entry's form starts from. For a new entry the item is null, and the rest empty.
 *
 * @param etag the version that saving may replace
 * @param text the entry as YAML, with its secrets masked
 */
public record Editing<T>(String name, String etag, String text, @Nullable T item) {
  public boolean isNew() {
    return item == null;
  }

  /** A field's first value: the item's own, or the fallback if there is no item. */
  public <V extends @Nullable Object> V or(Function<T, V> field, V fallback) {
    return item == null ? fallback : field.apply(item);
  }
}
