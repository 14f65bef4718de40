package dev.toolgate.policy.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @ParameterizedTest
  @CsvSource({
    "*.env, a.env, true",
    "*.env, a.envy, false",
    "a*b*c, abxbxc, true",
    "a?, a, false",
    ".en[t-w], .env, true",
    ".en[!v], .env, false",
    ".en[]v], .env, true",
    ".en[[:alpha:]], .env, true",
    "a]b[c, a]b[c, true"
  })
  void matchesWildcards(String pattern, String text, boolean matches) {
    assertThat(Wildcard.matches(Marks.glob(pattern), text)).isEqualTo(matches);
  }

  @Test
  void aQuotationIsNotCutInsideAWord() {
    String secret = "s".repeat(120);
    assertThat(Marks.quote("git push https://me:" + secret)).isEqualTo("`git push …`");
    assertThat(Marks.quote("https://me:" + secret)).isEqualTo("`https://…`");
    assertThat(Marks.quote(secret)).isEqualTo("`" + secret + "`");
    assertThat(Marks.quote(secret + "s")).isEqualTo("`" + secret + "…`");
  }

  @Test
  void outsideTextCannotPassForAMark() {
    assertThat(Marks.clean("a\0\1\10\tb")).isEqualTo("a\uFFFD\uFFFD\uFFFD\tb");
  }
}
