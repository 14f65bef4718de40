package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import dev.toolgate.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A change of text, line by line. Every line of both texts is in it. */
public record Diff(List<Run> runs) {
  /** The search takes time for each changed line. With more, the whole text shows as replaced. */
  private static final int MOST_CHANGES = 1000;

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
    Diff diff = new Diff(new ArrayList<>());
    try {
      for (AbstractDelta<String> delta :
          DiffUtils.diff(old, next, new MyersDiff<>(), new Budget(), true).getDeltas()) {
        if (delta.getType() == DeltaType.EQUAL) {
          diff.add(Change.KEPT, delta.getSource().getLines());
        } else {
          diff.add(Change.REMOVED, delta.getSource().getLines());
          diff.add(Change.ADDED, delta.getTarget().getLines());
        }
      }
    } catch (CancellationException e) {
      diff.add(Change.REMOVED, old);
      diff.add(Change.ADDED, next);
    }
    return diff;
  }

  private static final class Budget implements DiffAlgorithmListener {
    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int changes, int most) {
      if (changes > MOST_CHANGES) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffEnd() {}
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
