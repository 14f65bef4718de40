package dev.toolgate.upstream.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.limits.Headroom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageReaderTest {
  private static final byte[] BULK =
      ("{\"id\":4,\"result\":\"" + "x".repeat(200_000)).getBytes(UTF_8);

  private final FakeInbox inbox = new FakeInbox();

  private static void finish(MessageReader reader, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    reader.finish(bytes, 0, bytes.length);
  }

  private MessageReader halfFed(ByteBudget budget) {
    MessageReader reader = new MessageReader(inbox, null, budget);
    reader.append(BULK, 0, BULK.length);
    return reader;
  }

  @Test
  void aSmallMessageDoesNotOvertakeALargeOne() {
    MessageReader reader = halfFed(new ByteBudget(0, Duration.ofMinutes(1)));
    finish(reader, "\"}");
    finish(reader, "not JSON");
    finish(reader, "\uFEFF{\"small\":1}\r");
    reader.backlog().block();
    assertThat(inbox.heard)
        .containsExactly("{\"id\":4,\"result\":\"xxxxxxxxxxxx…", "{\"small\":1}");
  }

  @Test
  void largeMessagesTakeTurnsOnceThePoolIsUsedUp() {
    ByteBudget budget = new ByteBudget(300_000, Duration.ofMinutes(1));
    List<MessageReader> readers = Stream.generate(() -> halfFed(budget)).limit(4).toList();
    List<CompletableFuture<Void>> welcome =
        readers.stream().map(reader -> reader.backlog().toFuture()).toList();
    assertThat(welcome)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, false, false);
    readers.get(1).discard();
    assertThat(welcome)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, true, false);
    finish(readers.get(0), "\"}");
    assertThat(welcome.get(3)).succeedsWithin(Duration.ofSeconds(30));
  }

  @Test
  void aMessageThatGetsNoRoomFailsItsCall() {
    ByteBudget budget = new ByteBudget(0, Duration.ofMillis(1));
    halfFed(budget).backlog().block();
    halfFed(budget).backlog().block();
    assertThat(inbox.heard)
        .containsExactly(
            "4 TooLarge[reason=the result needs more memory than the gateway has free]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"result":{"id":1,"a":["\\\\","\\"id\\":2,"]},"id":3} | 3
      { "id" : "12" , "error":{                             | 12
      {"id":5,"method":"roots/list"}                        | 0
      {"result":1,"id":-4}                                  | 0
      {"result":1,"xid":6}                                  | 0
      """)
  void skimmingFindsOnlyAnAnswersOwnId(String message, long id) {
    MessageScanner scanner = new MessageScanner();
    scanner.feed(message.getBytes(UTF_8), 0, message.length());
    assertThat(scanner.answers()).isEqualTo(id);
  }

  @Test
  void aTreeLargerThanTheHeapIsNotBuilt() {
    MessageScanner scanner = new MessageScanner();
    byte[] values = "{},".repeat(1000).getBytes(UTF_8);
    scanner.feed(values, 0, values.length);
    assertThat(scanner.heapNeeded()).isGreaterThan(100_000);
    assertThat(Headroom.await(Runtime.getRuntime().maxMemory())).isFalse();
  }
}
