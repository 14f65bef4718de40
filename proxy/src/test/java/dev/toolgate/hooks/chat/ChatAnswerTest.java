package dev.toolgate.hooks.chat;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChatAnswerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "y|YES||",
        "' Yes. '|YES||",
        "Y 123456|YES|123456|",
        "'y\u00a0123 456'|YES|123456|",
        "always, 123456|ALWAYS|123456|",
        "123 456||123456|",
        "N!|NO||",
        "no: wrong branch|NO||wrong branch"
      })
  void readsAnswersAsPhonesTypeThem(String text, Choice choice, String code, String reason) {
    assertThat(ChatAnswer.parse(text, true)).isEqualTo(new ChatAnswer(choice, code, reason));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", ".", "y?", "yes but", "why", "nothing", "y 12345", "y 1234567", "always n"})
  void takesAnythingElseForTalk(String text) {
    assertThat(ChatAnswer.parse(text, true)).isNull();
  }
}
