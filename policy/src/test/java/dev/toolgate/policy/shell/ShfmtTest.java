package dev.toolgate.policy.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The bash parser on generated commands, against shfmt and against what the generator put in. */
class ShfmtTest {
  @Test
  void findsTheSameCommandsWordsAndRedirectionsAsShfmt() throws IOException {
    List<String> commands = Stream.generate(new CommandGenerator(1)::next).limit(300).toList();
    ShfmtComparison comparison = ShfmtComparison.of(commands);
    assertThat(comparison.differences).isEmpty();
    assertThat(comparison.agreed).isEqualTo(commands.size());
  }

  @Test
  void findsEveryProgramAndTakesNoDataForOne() {
    CommandGenerator generator = new CommandGenerator(2);
    for (int i = 0; i < 1500; i++) {
      String command = generator.next();
      Script script = Dialect.BASH.parse(command, 0);
      assertThat(script.error()).as(command).isNull();
      assertThat(
              Outline.of(script).stream()
                  .map(line -> line.replaceFirst("^X=\\S* ", "").split(" ")[0])
                  .filter(word -> word.startsWith("run") || word.startsWith("decoy")))
          .as(command)
          .containsExactlyInAnyOrderElementsOf(generator.programs);
    }
  }

  @Test
  void reportsADifference() throws IOException {
    // shfmt does not look inside an extended pattern, where bash does run a substitution.
    ShfmtComparison comparison = ShfmtComparison.of(List.of("a", "ls @(`b`)", "c 'open", "d; e"));
    assertThat(comparison.differences).singleElement().asString().contains("Toolgate finds [b, ");
    assertThat(comparison.bothRefused).isEqualTo(1);
    assertThat(comparison.simpleCommands).isEqualTo(3);
  }
}
