package dev.toolgate.policy.collect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * For the short lists that every call passes, where setting a stream up costs more than its work.
 */
public final class Lists {
  private Lists() {}

  public static <T> boolean any(List<T> items, Predicate<? super T> test) {
    for (int i = 0; i < items.size(); i++) {
      if (test.test(items.get(i))) {
        return true;
      }
    }
    return false;
  }

  public static <T, R> List<R> map(List<T> items, Function<? super T, R> change) {
    if (items.size() < 2) {
      return items.isEmpty() ? List.of() : List.of(change.apply(items.get(0)));
    }
    List<R> changed = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      changed.add(change.apply(items.get(i)));
    }
    return Collections.unmodifiableList(changed);
  }

  /** Keeps the first of equal items. */
  public static <T> List<T> distinct(List<T> items) {
    return List.copyOf(items.size() < 2 ? items : new LinkedHashSet<>(items));
  }
}
