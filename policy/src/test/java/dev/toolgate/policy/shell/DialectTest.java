package dev.toolgate.policy.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.text.Words;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each parser against its table of cases, and at its limits. */
class DialectTest {
  static Stream<Arguments> cases() {
    return Stream.of(Dialect.values())
        .flatMap(dialect -> table(dialect).map(row -> Arguments.of(dialect, row[0], row[1])));
  }

  private static Stream<String[]> table(Dialect dialect) {
    return DataFile.lines("shell/" + Words.lower(dialect.name()) + ".txt").stream()
        .map(line -> line.split(" ⇒ "))
        .map(row -> new String[] {row[0].replace('↵', '\n').replace('⇥', '\t'), row[1]});
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("cases")
  void findsTheCommands(Dialect dialect, String text, String expected) {
    Script script = dialect.parse(text, 0);
    String flags =
        (script.error() == null ? "" : "[error] ")
            + (script.bashOnly() ? "[bash only] " : "")
            + (script.windowsPaths() ? "[windows] " : "");
    assertThat((flags + String.join(" ¦ ", Outline.of(script))).strip()).isEqualTo(expected);
  }

  @Test
  void anErrorSaysWhatAndWhere() {
    assertThat(Dialect.BASH.parse("if a; then b", 0).error())
        .isEqualTo("a closing or expected `fi` is missing at character 13");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          BASH       ¦ 'a $('        ¦ )
          BASH       ¦ 'a "$('       ¦ )"
          BASH       ¦ 'a <('        ¦ )
          BASH       ¦ '( '          ¦ ' )'
          BASH       ¦ '{ '          ¦ ; }
          BASH       ¦ 'if a; then ' ¦ ; fi
          BASH       ¦ ${x:-         ¦ }
          BASH       ¦ $((           ¦ ))
          BASH       ¦ x=(           ¦ )
          POWERSHELL ¦ a (           ¦ )
          POWERSHELL ¦ a {           ¦ }
          POWERSHELL ¦ a "$(         ¦ )"
          CMD        ¦ (             ¦ )
          CMD        ¦ 'if a==b '    ¦ ''
          """)
  void nestsUpToTheLimitAndNoFurther(Dialect dialect, String opener, String closer) {
    for (int depth : List.of(32, 33, 20_000)) {
      Script script = dialect.parse(opener.repeat(depth) + "z" + closer.repeat(depth), 0);
      assertThat(script.tooDeep()).as("%d deep", depth).isEqualTo(depth > 32);
    }
    assertThat(dialect.parse(opener + "z" + closer, 32).tooDeep()).isTrue();
  }

  @Test
  void givesUpOnParenthesesThatWouldTakeExponentialTime() {
    Script script = Dialect.BASH.parse("a " + "$((".repeat(15) + "z" + ") )".repeat(15), 0);
    assertThat(script.error()).isNotNull();
  }

  @ParameterizedTest
  @EnumSource
  void endsOnEveryCutAndSpliceOfTheCases(Dialect dialect) {
    List<String> texts =
        Stream.of(Dialect.values()).flatMap(DialectTest::table).map(row -> row[0]).toList();
    Random random = new Random(1);
    for (String text : texts) {
      for (int cut = 0; cut <= text.length(); cut++) {
        String other = texts.get(random.nextInt(texts.size())) + '\0';
        for (String end : List.of("", other.substring(random.nextInt(other.length())))) {
          String spliced = text.substring(0, cut) + end;
          assertThat(Outline.of(dialect.parse(spliced, 0)).size())
              .as(spliced)
              .isLessThanOrEqualTo(spliced.length());
        }
      }
    }
  }
}
