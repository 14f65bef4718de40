package dev.toolgate.upstream.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.admission.Admission;
import dev.toolgate.upstream.link.FakeInbox;
import dev.toolgate.upstream.link.MessageReader;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventReaderTest {
  private static final String STREAM =
      """
      \uFEFFevent: endpoint
      data: /post?a=b:c

      : comment

      id: 1
      retry: 20
      data:

      event: message
      data: {"a":
      data:"한"}

      event: other
      data: {"b":1}

      data: {"c":1}
      event: late

      id: 2
      data: [2]

      id: 3
      data: [3]
      """;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void eventsAreTheSameWhereverTheStreamIsCut(String lineEnd) {
    byte[] bytes = STREAM.replace("\n", lineEnd).getBytes(UTF_8);
    for (int size = 1; size <= bytes.length; size++) {
      FakeInbox inbox = new FakeInbox();
      EventReader reader =
          new EventReader(
              new MessageReader(inbox, null, new Admission().server("up")), inbox.heard::add);
      for (int at = 0; at < bytes.length; at += size) {
        reader.feed(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + size)));
      }
      assertThat(inbox.heard).containsExactly("/post?a=b:c", "{\"a\":\"한\"}", "[2]");
      assertThat(reader.lastId()).isEqualTo("2");
      assertThat(reader.retry()).hasMillis(20);
    }
  }
}
