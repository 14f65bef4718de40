package dev.toolgate.endpoint.session;

import static dev.toolgate.testing.TestClient.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.protocol.Reply;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SessionFormsTest {
  private static final String AUDIO =
      "{'type':'audio','data':'AAAA','mimeType':'audio/wav','annotations':{'priority':1}}";
  private static final String EMBEDDED =
      "{'type':'resource','annotations':{'priority':1},'resource':{'uri':'toolgate:audio','mimeType':'audio/wav','blob':'AAAA'}}";
  private static final String LINK =
      "{'type':'resource_link','uri':'memo://1','name':'one','description':null}";
  private static final String TEXT =
      "{'type':'text','text':'Link to a resource\\nuri: memo://1\\nname: one'}";

  private static ObjectNode shown(String revision, String method, String result) {
    return ((Reply.Result) SessionForms.of(revision, method, new Reply.Result(json(result))))
        .result();
  }

  static Stream<Arguments> revisions() {
    return Stream.of(
        Arguments.of("2024-11-05", EMBEDDED, TEXT),
        Arguments.of("2025-03-26", AUDIO, TEXT),
        Arguments.of("2025-06-18", AUDIO, LINK));
  }

  @ParameterizedTest
  @MethodSource("revisions")
  void onlyWhatTheRevisionLacksIsTranslated(String revision, String audio, String link) {
    String result = "{'content':[%s,%s,{'type':'hologram'},7],'vendor':null%s}";
    String prompt = "{'messages':[{'role':'user','content':%s},{'role':'user','content':%s},null]}";

    assertThat(
            shown(
                revision, "tools/call", result.formatted(AUDIO, LINK, ",'structuredContent':null")))
        .isEqualTo(json(result.formatted(audio, link, "")));
    assertThat(shown(revision, "prompts/get", prompt.formatted(AUDIO, LINK)))
        .isEqualTo(json(prompt.formatted(audio, link)));
  }

  @Test
  void audioInASamplingRequestBecomesText() {
    ObjectNode asked =
        SessionForms.question(
            "2024-11-05",
            "sampling/createMessage",
            json("{'messages':[{'content':" + AUDIO + "}]}"));
    assertThat(asked.at("/messages/0/content/text").asText()).contains("audio/wav");
  }
}
