package dev.toolgate.guardian.screen;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KnownSecretsTest {
  private static String mask(String text, Secret... secrets) {
    return new KnownSecrets(List.of(secrets), "#").mask(text);
  }

  @Test
  void masksTheStartOfAValueWhereItsLineWasCutShort() {
    assertThat(
            mask(
                "app:s3cr3tPaz\r\ns3cr3tPazz7 more\npassword\ns3cr3tP",
                Secret.of("s3cr3tPazz77"),
                Secret.of("password1234")))
        .isEqualTo("app:#\r\ns3cr3tPazz7 more\npassword\n#");
  }

  @Test
  void masksAValueAsJsonWritersEscapeIt() {
    assertThat(
            mask(
                "é\"a/b&c é\\\"a/b&c é\\\"a\\/b&c \\u00e9\\\"a/b&c é\\\"a/b\\u0026c",
                Secret.of("é\"a/b&c")))
        .isEqualTo("# # # # #");
  }

  @Test
  void aValueWithALeadIsMaskedOnlyAfterIt() {
    assertThat(mask("port 4821, PIN=4821", new Secret("PIN=", "4821")))
        .isEqualTo("port 4821, PIN=#");
  }

  @Test
  void masksValuesInAnyScript() {
    assertThat(mask("a 비밀번호비밀번호.", Secret.of("비밀번호비밀번호"))).isEqualTo("a #.");
  }

  @Test
  void aLongValueGetsOneMask() {
    String value = letters(new Random(1), 1_000, 26);
    assertThat(mask("<" + value + ">", Secret.of(value))).isEqualTo("<#>");
  }

  @Test
  void coversExactlyWhatAPlainSearchFinds() {
    Random random = new Random(2);
    for (int round = 0; round < 2_000; round++) {
      List<String> values =
          Stream.generate(() -> letters(random, 6 + random.nextInt(4), 2)).limit(6).toList();
      String text = letters(random, 40, 2);
      BitSet covered = new BitSet();
      for (String value : values) {
        for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
          covered.set(at, at + value.length());
        }
      }
      char[] expected = text.toCharArray();
      covered.stream().forEach(at -> expected[at] = '#');
      assertThat(mask(text, values.stream().map(Secret::of).toArray(Secret[]::new)))
          .isEqualTo(new String(expected).replaceAll("#+", "#"));
    }
  }

  private static String letters(Random random, int length, int kinds) {
    return new String(random.ints(length, 'a', 'a' + kinds).toArray(), 0, length);
  }
}
