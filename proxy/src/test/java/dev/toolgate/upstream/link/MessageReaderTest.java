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

  private static void finish(MessageReader intake, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    intake.finish(bytes, 0, bytes.length);
  }

  private MessageReader halfFed(ByteBudget budget) {
    MessageReader intake = new MessageReader(inbox, null, budget);
    intake.append(BULK, 0, BULK.length);
    return intake;
  }

  @Test
  void aSmallMessageDoesNotOvertakeALargeOne() {
    MessageReader intake = halfFed(new ByteBudget(0, Duration.ofMinutes(1)));
    finish(intake, "\"}");
    finish(intake, "not JSON");
    finish(intake, "\uFEFF{\"small\":1}\r");
    intake.backlog().block();
    assertThat(inbox.heard)
        .containsExactly("{\"id\":4,\"result\":\"xxxxxxxxxxxx…", "{\"small\":1}");
  }

  @Test
  void largeMessagesTakeTurnsOnceThePoolIsUsedUp() {
    ByteBudget budget = new ByteBudget(300_000, Duration.ofMinutes(1));
    List<MessageReader> intakes = Stream.generate(() -> halfFed(budget)).limit(4).toList();
    List<CompletableFuture<Void>> welcome =
        intakes.stream().map(intake -> intake.backlog().toFuture()).toList();
    assertThat(welcome)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, false, false);
    intakes.get(1).discard();
    assertThat(welcome)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, true, false);
    finish(intakes.get(0), "\"}");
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
    MessageScanner skim = new MessageScanner();
    skim.feed(message.getBytes(UTF_8), 0, message.length());
    assertThat(skim.answers()).isEqualTo(id);
  }

  @Test
  void aTreeLargerThanTheHeapIsNotBuilt() {
    MessageScanner skim = new MessageScanner();
    byte[] values = "{},".repeat(1000).getBytes(UTF_8);
    skim.feed(values, 0, values.length);
    assertThat(skim.heapNeeded()).isGreaterThan(100_000);
    assertThat(Headroom.await(Runtime.getRuntime().maxMemory())).isFalse();
  }
}
