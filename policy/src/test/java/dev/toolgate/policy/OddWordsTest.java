package dev.toolgate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.text.DataFile;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every described program, given words that are empty or only a sign. */
class OddWordsTest {
  @ParameterizedTest
  @ValueSource(strings = {"programs.txt", "windows.txt", "destructive.txt"})
  void theCommandThatFollowsIsStillJudged(String file) {
    for (String heading : DataFile.sections(file).keySet()) {
      String program = heading.split("[,|]")[0].replaceAll("[()]", "");
      for (String words : List.of("''", "'' '' ''", "- ''", "-- =", "@ : /", "$x ''")) {
        String command = program + " " + words + "; rm -rf /";
        assertThat(Fixtures.judge(Fixtures.policy("rules"), command).verdict())
            .as(command)
            .hasToString("deny");
      }
    }
  }
}
