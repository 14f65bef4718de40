package dev.toolgate.config.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookReaderTest {
  private static ConfigNode node(String yaml) throws IOException {
    return ConfigNode.of(new YAMLMapper().readTree(yaml), "hooks.h");
  }

  @Test
  void idsMayBeTypedAsNumbersAndTheTokenIsASecret() throws IOException {
    ConfigNode entry =
        node(
            "{type: telegram, token: '1:key', chat: -100123, people: {4711: dev}, baseUrl: 'http://bots.example/'}");

    HookConfig hook = HookReader.read("h", entry);

    assertThat(hook)
        .isEqualTo(
            new HookConfig.Telegram(
                "h", URI.create("http://bots.example"), "1:key", "-100123", Map.of("4711", "dev")));
    assertThat(entry.secrets()).containsExactly("1:key");
    assertThat(hook.toString()).doesNotContain("1:key");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "host: m|587|false",
        "host: m, port: 465|465|true",
        "host: m, tls: implicit|465|true"
      })
  void thePortAndTheKindOfTlsFollowFromEachOther(String keys, int port, boolean implicit)
      throws IOException {
    var email =
        (HookConfig.Email)
            HookReader.read("h", node("{type: email, from: a@b.example, " + keys + "}"));

    assertThat(email.port()).isEqualTo(port);
    assertThat(email.implicitTls()).isEqualTo(implicit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "type: webhook, url: 'http://a.example'|secret: is missing",
        "type: webhook, url: 'http://a.example', secret: 'hush hush!'|secret: expected whsec_",
        "type: webhook, url: 'http://a.example', secret: whsec_hush|secret: is too short",
        "type: webhook, url: 'http://me:hush@a.example'|url: expected an address",
        "type: email, host: 'm:25', from: a@b|host: expected a host's name",
        "type: email, host: m, from: a@b, tls: none|tls: unknown value",
        "type: email, host: m, from: a@b, password: hush|both username and password",
        "type: email, host: m, from: a@b, certificate: ca.pem|certificate: expected the text",
        "type: telegram, token: 'hush/../', chat: 1|token: expected BotFather's token",
        "type: telegram, token: '1:hush', chat: 1, people: {'@ann': dev}|numeric id",
        "type: discord, token: hush, chat: general|chat: expected the channel's numeric id",
        "type: slack, token: xoxb-hush, appToken: xoxb-hush, chat: C1|appToken: expected the app-level",
        "type: push, decides: true|unknown key"
      })
  void aMistakeNamesItsKeyAndNoSecret(String keys, String message) {
    assertThatThrownBy(() -> HookReader.read("h", node("{" + keys + "}")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }
}
