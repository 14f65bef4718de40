package dev.toolgate.policy.destructive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.text.DataFile;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Entries are compiled when first used, so a mistake in a rare one would otherwise go unseen. */
class DestructiveProgramsTest {
  private static final List<String> NAMES =
      DataFile.sections("destructive.txt").keySet().stream()
          .filter(heading -> !heading.matches("[($].*"))
          .flatMap(heading -> List.of(heading.split(", ")).stream())
          .map(name -> name.replace("*", "x"))
          .toList();

  @Test
  void everyProgramIsFoundAndMayBeAskedForHelp() {
    assertThat(NAMES)
        .isNotEmpty()
        .allSatisfy(
            name ->
                assertThat(DestructivePrograms.listed(name))
                    .as(name)
                    .isNotNull()
                    .extracting(it -> it.judge(List.of(name, "--help"), () -> "", Set.of()))
                    .isEqualTo(new DestructiveUses.Outcome(null, List.of())));
  }

  @Test
  void aHeadingStandsOnce() {
    assertThat(DataFile.lines("destructive.txt").stream().filter(line -> line.startsWith("[")))
        .doesNotHaveDuplicates();
  }
}
