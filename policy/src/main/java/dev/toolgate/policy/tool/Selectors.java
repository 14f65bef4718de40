package dev.toolgate.policy.tool;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The meanings that were declared for a tool's arguments, as a tree that mirrors a call. Arrays are
 * transparent, so {@code files[].name} also finds a lone object sent in the array's place.
 */
final class Selectors {
  private final Map<String, Selectors> children = new HashMap<>();
  private @Nullable Meaning meaning;
  private boolean eachItem;

  /** Declares a meaning, replacing an earlier one for the same place. */
  void put(String selector, Meaning meaning) {
    String plain = selector.replace("[]", "");
    Selectors node = this;
    for (String key : plain.split("\\.", -1)) {
      node = node.children.computeIfAbsent(key, unused -> new Selectors());
    }
    node.meaning = meaning;
    node.eachItem = selector.endsWith("[]");
    // An argument's own name may contain a dot.
    children.put(plain, node);
  }

  /**
   * A server written in Go takes {@code Path} for {@code path}, so another letter case counts too.
   */
  @Nullable Selectors child(String key) {
    Selectors exact = children.get(key);
    if (exact != null) {
      return exact;
    }
    for (Map.Entry<String, Selectors> child : children.entrySet()) {
      if (child.getKey().equalsIgnoreCase(key)) {
        return child.getValue();
      }
    }
    return null;
  }

  boolean hasChildren() {
    return !children.isEmpty();
  }

  @Nullable Meaning meaning() {
    return meaning;
  }

  /** Whether an array here is a list of commands rather than one argv. */
  boolean eachItem() {
    return eachItem;
  }
}
