package dev.toolgate.policy.path;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Many path patterns, matched in one pass whose cost does not grow with their number. The path may
 * be a glob itself, and then matches what it could name.
 */
final class PathTrie<V> {
  private static final String ANY_DEPTH = "" + Marks.ANY + Marks.ANY;
  private static final int LONGEST_NAME = 255;

  /** A pattern that matched the path's first {@code depth} names. */
  record Hit<V>(V value, int depth, boolean exact) {}

  private static final class Node<V> {
    final Map<String, Node<V>> names = new LinkedHashMap<>();
    final Map<String, Node<V>> wildcards = new LinkedHashMap<>();
    final List<V> values = new ArrayList<>();

    /** The values of patterns that go on from here without skipping directories. */
    final Set<V> below = new LinkedHashSet<>();

    @Nullable Node<V> anyDepth;
    boolean loops;
  }

  private final Node<V> root = new Node<>();

  /** Adds a pattern. One that is not absolute matches at any depth. */
  void add(String pattern, V value) {
    List<String> segments = Segments.of(Marks.glob(pattern));
    if (!pattern.startsWith("/") && pattern.indexOf(':') != 1) {
      segments.add(0, ANY_DEPTH);
    }
    while (segments.size() > 1 && segments.get(segments.size() - 1).equals(ANY_DEPTH)) {
      segments.remove(segments.size() - 1);
    }
    boolean placed = !segments.contains(ANY_DEPTH);
    Node<V> node = root;
    for (String segment : segments) {
      if (placed) {
        node.below.add(value);
      }
      if (!segment.equals(ANY_DEPTH)) {
        node =
            (Marks.hasGlob(segment) ? node.wildcards : node.names)
                .computeIfAbsent(segment, key -> new Node<>());
      } else if (!node.loops) {
        node = node.anyDepth = node.anyDepth == null ? new Node<>() : node.anyDepth;
        node.loops = true;
      }
    }
    node.values.add(value);
  }

  /**
   * The patterns that match the path or a directory above it.
   *
   * @param tree also give those whose place is below the path, with a depth beyond the path's
   */
  List<Hit<V>> match(List<String> segments, boolean tree) {
    List<Hit<V>> hits = new ArrayList<>(0);
    List<Node<V>> states = new ArrayList<>(4);
    List<Node<V>> next = new ArrayList<>(4);
    enter(root, states, hits, 0, true);
    for (int i = 0; i < segments.size() && !states.isEmpty(); i++) {
      String name = segments.get(i);
      String bare = Segments.bare(name);
      boolean glob = name.length() <= LONGEST_NAME && Marks.hasGlob(name);
      for (int s = 0; s < states.size(); s++) {
        Node<V> state = states.get(s);
        if (state.loops && !next.contains(state)) {
          next.add(state);
        }
        step(state, name, next, hits, i + 1);
        if (bare.length() != name.length()) {
          step(state, bare, next, hits, i + 1);
        }
        if (glob) {
          stepGlob(state, bare, next, hits, i + 1);
        }
      }
      List<Node<V>> spare = states;
      states = next;
      next = spare;
      next.clear();
    }
    for (int s = 0; tree && s < states.size(); s++) {
      states.get(s).below.forEach(value -> hits.add(new Hit<>(value, segments.size() + 1, true)));
    }
    return hits;
  }

  private void step(Node<V> state, String name, List<Node<V>> next, List<Hit<V>> hits, int depth) {
    Node<V> child = state.names.get(name);
    if (child != null) {
      enter(child, next, hits, depth, true);
    }
    if (!state.wildcards.isEmpty()) {
      for (Map.Entry<String, Node<V>> entry : state.wildcards.entrySet()) {
        if (Wildcard.matches(entry.getKey(), name)) {
          enter(entry.getValue(), next, hits, depth, true);
        }
      }
    }
  }

  private void stepGlob(
      Node<V> state, String glob, List<Node<V>> next, List<Hit<V>> hits, int depth) {
    // `*` could be id_rsa in any directory, but only a glob that spells part of a name aims at it.
    boolean dotted = glob.charAt(0) == '.';
    if (state.loops && !dotted && !spellsName(glob)) {
      return;
    }
    // Nor does `*.json` aim at one name among all that have the extension.
    boolean aims =
        !state.loops
            || dotted
            || spellsName(
                glob.substring(0, glob.indexOf('.') < 0 ? glob.length() : glob.lastIndexOf('.')));
    state.names.forEach(
        (name, child) -> {
          if (aims && (dotted || name.charAt(0) != '.') && Wildcard.matches(glob, name)) {
            enter(child, next, hits, depth, false);
          }
        });
    state.wildcards.forEach(
        (pattern, child) -> {
          String example = pattern.replace(Marks.ANY, '_').replace(Marks.ONE, '_');
          if ((dotted || pattern.charAt(0) != '.') && Wildcard.matches(glob, example)) {
            enter(child, next, hits, depth, false);
          }
        });
  }

  private static boolean spellsName(String glob) {
    return glob.chars().filter(c -> c > Marks.CLASS).count() >= 3;
  }

  private void enter(
      Node<V> node, List<Node<V>> states, List<Hit<V>> hits, int depth, boolean exact) {
    if (states.contains(node)) {
      return;
    }
    states.add(node);
    for (int i = 0; i < node.values.size(); i++) {
      hits.add(new Hit<>(node.values.get(i), depth, exact));
    }
    if (node.anyDepth != null) {
      enter(node.anyDepth, states, hits, depth, exact);
    }
  }
}
