package dev.toolgate.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URL;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeptSecretsTest {
  private static final String COMMAND =
      "{command: a, args: [--token, private-value], env: {KEY: other-value}}";
  private static final String URL =
      "{url: 'https://a.example/mcp?key=private-value', headers: {X-Key: other-value}}";
  private static final String MAIL =
      "{type: email, host: a.example, username: u, password: private-value, from: a@a.example}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      command | timeout | 1m                         | true
      command | command | b                          | false
      command | cwd     | /srv                       | false
      command | args    | [--token, "********", -v]  | false
      command | env     | {MOVED: "********"}        | false
      url     | timeout | 1m                         | true
      url     | url     | https://b.example/mcp      | false
      url     | url     | https://b.example/mcp?key=******** | false
      mail    | from    | b@a.example                | true
      mail    | host    | b.example                  | false
      mail    | port    | 25                         | false
      """)
  void aMaskIsKeptOnlyInItsPlaceAndForItsReceiver(
      String kind, String key, String value, boolean kept) {
    Section section = kind.equals("mail") ? Section.HOOKS : Section.SERVERS;
    ObjectNode stored =
        Samples.object(Map.of("command", COMMAND, "url", URL, "mail", MAIL).get(kind));
    Config config = with(section, stored);
    ObjectNode change = Samples.object(key + ": " + value);
    ObjectNode given = config.publicEntry(section, "a").setAll(change);

    if (kept) {
      assertThat(given.toString()).doesNotContain("-value");
      assertThat(config.unmasked(section, "a", given)).isEqualTo(stored.deepCopy().setAll(change));
    } else {
      assertThatThrownBy(() -> config.unmasked(section, "a", given))
          .hasMessageContaining("********")
          .hasMessageNotContaining("-value");
    }
  }

  @Test
  void aSecretCannotBeUncoveredByRemovingWhatMarksItAsOne() {
    Config config =
        with(
            Section.SERVERS,
            Samples.object(
                "{url: 'https://a.example/private-value', headers: {X-Key: private-value}}"));
    ObjectNode given = config.publicEntry(Section.SERVERS, "a").without("headers");

    assertThatThrownBy(() -> config.unmasked(Section.SERVERS, "a", given))
        .hasMessageContaining("give the secret");
  }

  private static Config with(Section section, ObjectNode entry) {
    return Samples.parse("").with(Map.of(section, Map.of("a", entry)));
  }
}
