package dev.toolgate.upstream.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.wire.Headroom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntakeTest {
  private static final byte[] BULK =
      ("{\"id\":4,\"result\":\"" + "x".repeat(200_000)).getBytes(UTF_8);

  private final FakeInbox inbox = new FakeInbox();

  private static void finish(Intake intake, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    intake.finish(bytes, 0, bytes.length);
  }

  private Intake halfFed(ByteBudget budget) {
    Intake intake = new Intake(inbox, null, budget);
    intake.append(BULK, 0, BULK.length);
    return intake;
  }

  @Test
  void aSmallMessageDoesNotOvertakeALargeOne() {
    Intake intake = halfFed(new ByteBudget(0, Duration.ofMinutes(1)));
    finish(intake, "\"}");
    finish(intake, "not JSON");
    finish(intake, "\uFEFF{\"small\":1}\r");
    intake.backlog().join();
    assertThat(inbox.heard)
        .containsExactly("{\"id\":4,\"result\":\"xxxxxxxxxxxx…", "{\"small\":1}");
  }

  @Test
  void largeMessagesTakeTurnsOnceThePoolIsUsedUp() {
    ByteBudget budget = new ByteBudget(300_000, Duration.ofMinutes(1));
    List<Intake> intakes = Stream.generate(() -> halfFed(budget)).limit(4).toList();
    List<CompletableFuture<Void>> welcome = intakes.stream().map(Intake::backlog).toList();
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
    halfFed(budget).backlog().join();
    halfFed(budget).backlog().join();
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
    Skim skim = new Skim();
    skim.feed(message.getBytes(UTF_8), 0, message.length());
    assertThat(skim.answers()).isEqualTo(id);
  }

  @Test
  void aTreeLargerThanTheHeapIsNotBuilt() {
    Skim skim = new Skim();
    byte[] values = "{},".repeat(1000).getBytes(UTF_8);
    skim.feed(values, 0, values.length);
    assertThat(skim.heapNeeded()).isGreaterThan(100_000);
    assertThat(Headroom.await(Runtime.getRuntime().maxMemory())).isFalse();
  }
}
