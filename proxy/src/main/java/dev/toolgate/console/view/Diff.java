package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change of text: the lines that stay at each end, and all between as removed and added. */
public record Diff(List<Run> runs) {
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
    return new Diff(
        Stream.of(
                new Run(Change.KEPT, old.subList(0, head)),
                new Run(Change.REMOVED, old.subList(head, old.size() - tail)),
                new Run(Change.ADDED, next.subList(head, next.size() - tail)),
                new Run(Change.KEPT, old.subList(old.size() - tail, old.size())))
            .filter(run -> !run.lines.isEmpty())
            .toList());
  }

  /** Two strings as they are, and anything else as JSON. Null is a value that is not there. */
  public static Diff ofValues(@Nullable JsonNode before, @Nullable JsonNode after) {
    return before != null && after != null && before.isTextual() && after.isTextual()
        ? between(before.asText(), after.asText())
        : between(before == null ? "" : Json.text(before), after == null ? "" : Json.text(after));
  }

  /** A patch that comes ready made, with its own signs left in its lines. */
  static Diff ofPatch(String patch) {
    List<Run> runs = new ArrayList<>();
    for (String line : lines(patch)) {
      Change change =
          line.startsWith("+") ? Change.ADDED : line.startsWith("-") ? Change.REMOVED : Change.KEPT;
      if (runs.isEmpty() || runs.get(runs.size() - 1).change != change) {
        runs.add(new Run(change, new ArrayList<>()));
      }
      runs.get(runs.size() - 1).lines.add(line);
    }
    return new Diff(runs);
  }

  // Not String.lines(), which would swallow a carriage return and a last line feed.
  private static List<String> lines(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split("\n", -1));
  }
}
