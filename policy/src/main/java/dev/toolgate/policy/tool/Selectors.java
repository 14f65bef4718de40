package dev.toolgate.policy.tool;

import dev.toolgate.policy.tool.Meaning.Trait;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The meanings that were given to a tool's arguments, as a tree that mirrors a call. Arrays are
 * transparent, so {@code files[].name} also finds a lone object sent in the array's place.
 */
final class Selectors {
  private final Map<String, Selectors> children = new HashMap<>();
  private @Nullable Meaning meaning;
  private boolean eachItem;
  private boolean configured;

  /** A later meaning replaces an earlier one for the same place. */
  static Selectors of(Map<String, Meaning> meanings, Set<String> configured) {
    Selectors root = new Selectors();
    meanings.forEach((name, meaning) -> root.put(name, meaning, configured.contains(name)));
    return root;
  }

  private void put(String selector, Meaning meaning, boolean configured) {
    String plain = selector.replace("[]", "");
    Selectors node = this;
    for (String key : plain.split("\\.", -1)) {
      node = node.children.computeIfAbsent(key, unused -> new Selectors());
      node.configured |= configured;
    }
    node.meaning = meaning;
    node.eachItem = selector.endsWith("[]");
    // An argument's own name may contain a dot.
    children.put(plain, node);
  }

  /** A key with a dot is not exact, because the selector may have meant a nested argument. */
  @Nullable Selectors exactly(String key) {
    return key.indexOf('.') < 0 ? children.get(key) : null;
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

  /** Whether the server's entry names this argument, or one inside it. */
  boolean configured() {
    return configured;
  }

  /** Whether the profile holds that its server always reads this argument. */
  boolean dependable() {
    return meaning == null || !meaning.has(Trait.MAYBE);
  }

  /** Whether an array here is a list of commands rather than one argv. */
  boolean eachItem() {
    return eachItem;
  }
}
