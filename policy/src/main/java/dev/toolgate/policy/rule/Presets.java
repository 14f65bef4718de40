package dev.toolgate.policy.rule;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.command.Invocation;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The presets that a policy names, from {@code presets.txt}. */
final class Presets {
  private static final Map<String, List<String>> DATA = DataFile.sections("presets.txt");

  private final List<Line> lines = new ArrayList<>();

  private enum Which {
    READS("only reads"),
    EDITS("only makes routine edits"),
    STATUS("only shows the state of a deployment"),
    DEPLOYS("may change a deployment"),
    CONFIRMS("is destructive"),
    OTHERS("is not known to only read");

    final String words;

    Which(String words) {
      this.words = words;
    }
  }

  private record Line(String preset, Verdict action, Which which) {}

  Presets(List<String> names) {
    for (String name : names) {
      List<String> preset = DATA.get(name);
      if (preset == null) {
        throw new IllegalArgumentException(
            "commands.presets: unknown preset "
                + Marks.quote(name)
                + "; expected one of "
                + String.join(", ", DATA.keySet()));
      }
      preset.forEach(
          line ->
              lines.add(
                  new Line(
                      name,
                      Words.constant(Verdict.class, line.split(" ")[0]),
                      Words.constant(Which.class, line.split(" ")[1]))));
    }
    // So that naming both read-only presets, or one beside `deploy`, allows what any of them does.
    lines.sort(Comparator.comparing(line -> line.which() == Which.OTHERS));
  }

  /** Whether a preset denies all that is not known to be harmless. */
  @Nullable String closing() {
    return lines.stream()
        .filter(line -> line.which() == Which.OTHERS)
        .map(Line::preset)
        .findFirst()
        .orElse(null);
  }

  boolean restrict() {
    return lines.stream().anyMatch(line -> line.action() != Verdict.ALLOW);
  }

  boolean concernEdits() {
    return Lists.any(lines, line -> line.which() == Which.EDITS);
  }

  /** The first line that applies, given whether the command is known to be a routine edit. */
  @Nullable Finding first(Invocation command, boolean mayAllow, boolean edits) {
    for (Line line : lines) {
      if (applies(line.which(), command, edits)
          && (line.action() != Verdict.ALLOW || (mayAllow && command.alteredAt < 0))) {
        String what =
            Marks.quote(
                    command.terms().stream().map(Part.Term::text).collect(Collectors.joining(" ")))
                + " "
                + line.which().words;
        String outcome =
            switch (line.action()) {
              case ALLOW -> "allows.";
              case DENY -> "denies. Ask your user to run it, or an admin to add a rule.";
              case APPROVE, CONFIRM -> "has a person agree to.";
            };
        return new Finding(
            Finding.Kind.PRESET,
            line.action(),
            "presets." + line.preset(),
            what + ", which the preset " + line.preset() + " " + outcome);
      }
    }
    return null;
  }

  private static boolean applies(Which which, Invocation command, boolean edits) {
    return switch (which) {
      case READS -> command.onlyReads;
      case EDITS -> edits;
      case STATUS -> command.is(Trait.STATUS) || (command.is(Trait.DEPLOYS) && command.onlyReads);
      case DEPLOYS -> command.is(Trait.DEPLOYS);
      case CONFIRMS ->
          command.finding != null && command.finding.kind() == Finding.Kind.DESTRUCTIVE;
      case OTHERS -> true;
    };
  }
}
