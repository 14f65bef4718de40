package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change of text, line by line. Every line of both texts is in it. */
public record Diff(List<Run> runs) {
  /** With more pairs of lines between the unchanged ends, all of those show as replaced. */
  private static final long MOST_PAIRS = 250_000;

  /** What became of some lines. */
  public enum Change {
    KEPT,
    REMOVED,
    ADDED
  }

  /** Neighbouring lines that changed alike. */
  public record Run(Change change, List<String> lines) {}

  public static Diff between(String before, String after) {
    List<String> old = lines(before);
    List<String> next = lines(after);
    int most = Math.min(old.size(), next.size());
    int head = 0;
    while (head < most && old.get(head).equals(next.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < most
        && old.get(old.size() - 1 - tail).equals(next.get(next.size() - 1 - tail))) {
      tail++;
    }
    Diff diff = new Diff(new ArrayList<>());
    diff.add(Change.KEPT, old.subList(0, head));
    diff.compare(old.subList(head, old.size() - tail), next.subList(head, next.size() - tail));
    diff.add(Change.KEPT, old.subList(old.size() - tail, old.size()));
    return diff;
  }

  // Keeps a longest common subsequence, whose length from lines i and j on is common[i][j].
  private void compare(List<String> old, List<String> next) {
    int i = 0;
    int j = 0;
    if ((long) old.size() * next.size() <= MOST_PAIRS) {
      int[][] common = new int[old.size() + 1][next.size() + 1];
      for (int a = old.size() - 1; a >= 0; a--) {
        for (int b = next.size() - 1; b >= 0; b--) {
          common[a][b] =
              old.get(a).equals(next.get(b))
                  ? common[a + 1][b + 1] + 1
                  : Math.max(common[a + 1][b], common[a][b + 1]);
        }
      }
      while (i < old.size() && j < next.size()) {
        if (old.get(i).equals(next.get(j))) {
          add(Change.KEPT, List.of(old.get(i++)));
          j++;
        } else if (common[i + 1][j] >= common[i][j + 1]) {
          add(Change.REMOVED, List.of(old.get(i++)));
        } else {
          add(Change.ADDED, List.of(next.get(j++)));
        }
      }
    }
    add(Change.REMOVED, old.subList(i, old.size()));
    add(Change.ADDED, next.subList(j, next.size()));
  }

  private void add(Change change, List<String> lines) {
    if (lines.isEmpty()) {
      return;
    }
    if (runs.isEmpty() || runs.get(runs.size() - 1).change != change) {
      runs.add(new Run(change, new ArrayList<>()));
    }
    runs.get(runs.size() - 1).lines.addAll(lines);
  }

  /** Two strings as they are, and anything else as JSON. Null is a value that is not there. */
  public static Diff ofValues(@Nullable JsonNode before, @Nullable JsonNode after) {
    return before != null && after != null && before.isTextual() && after.isTextual()
        ? between(before.asText(), after.asText())
        : between(before == null ? "" : Json.text(before), after == null ? "" : Json.text(after));
  }

  /** A patch that comes ready made, with its own signs left in its lines. */
  static Diff ofPatch(String patch) {
    Diff diff = new Diff(new ArrayList<>());
    for (String line : lines(patch)) {
      Change change =
          line.startsWith("+") ? Change.ADDED : line.startsWith("-") ? Change.REMOVED : Change.KEPT;
      diff.add(change, List.of(line));
    }
    return diff;
  }

  // Not String.lines(), which would swallow a carriage return and a last line feed.
  private static List<String> lines(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split("\n", -1));
  }
}
