package dev.toolgate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.model.Part;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The words that braces become, which are bash's and in its order. */
class BracesTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          f{1..3} => f1 f2 f3
          {3..1} => 3 2 1
          {-1..+1} => -1 0 1
          {1..10..4} => 1 5 9
          {5..1..-2} => 5 3 1
          {1..2..0} => 1 2
          {08..10} => 08 09 10
          {1..-01} => 001 000 -01
          {c..a} => c b a
          {a..e..2} => a c e
          {a,b}{1..2} => a1 a2 b1 b2
          {{a,b},c} => a b c
          {a,b,a} => a b a
          {,a} => a
          {"",a} => ` a`
          {a,"}",b} => a } b
          {a\\,b,c} => a,b c
          {a},b} => a} b
          {},a} => {},a}
          {a{b,c}} => {ab} {ac}
          {../{a,b}} => ../a ../b
          {1..a} => {1..a}
          '{1..2}' => {1..2}
          HEAD@{1}..HEAD@{0} => HEAD@{1}..HEAD@{0}
          """)
  void aWordExpandsAsInBash(String word, String words) {
    Evaluation decision =
        Fixtures.call("command", "echo " + word, "/srv/app", true).under(Fixtures.policy("open"));
    assertThat(decision.facts().parts().get(0).words().stream().map(Part.Term::text))
        .containsExactly(("echo " + words).split(" ", -1));
  }
}
