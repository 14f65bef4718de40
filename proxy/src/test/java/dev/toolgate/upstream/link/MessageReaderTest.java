package dev.toolgate.upstream.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.admission.Admission;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.internal.ThreadExecutorMap;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessageReaderTest {
  private static final byte[] BULK =
      ("{\"id\":4,\"result\":\"" + "x".repeat(200_000)).getBytes(UTF_8);

  private static final Duration LONG = Duration.ofHours(1);
  private final Queue<Runnable> workers = new ArrayDeque<>();
  private final FakeInbox inbox = new FakeInbox();

  private static void finish(MessageReader reader, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    reader.finish(bytes, 0, bytes.length);
  }

  private MessageReader halfFed(Admission.Account account) {
    MessageReader reader = new MessageReader(inbox, null, account);
    reader.append(BULK, 0, BULK.length);
    return reader;
  }

  /** A share holds one half-fed message. */
  private Admission admission(Duration patience) {
    return new Admission(16 * 300_000, patience, workers::add);
  }

  private void work() {
    while (!workers.isEmpty()) {
      workers.remove().run();
    }
  }

  @Test
  void aSmallMessageDoesNotOvertakeALargeOne() {
    Admission admission = admission(LONG);
    MessageReader reader = halfFed(admission.server("up"));
    finish(reader, "\"}");
    finish(reader, "not JSON");
    finish(reader, "12");
    finish(reader, "\uFEFF{\"small\":1}\r");
    assertThat(admission.used()).isGreaterThan(4 * 200_000);

    work();
    assertThat(inbox.heard)
        .containsExactly("{\"id\":4,\"result\":\"xxxxxxxxxxxx…", "{\"small\":1}");
    assertThat(admission.used()).isZero();
  }

  @Test
  void aServersMessagesTakeTurnsPastItsShareAndAnotherServersDoNot() {
    Admission admission = admission(LONG);
    Admission.Account account = admission.server("up");
    List<MessageReader> readers = Stream.generate(() -> halfFed(account)).limit(4).toList();
    List<CompletableFuture<Void>> welcome =
        readers.stream().map(reader -> reader.backlog().toFuture()).toList();
    assertThat(welcome)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, false, false);
    assertThat(halfFed(admission.server("other")).backlog().toFuture()).isDone();

    readers.get(0).discard();
    assertThat(welcome)
        .extracting(CompletableFuture::isDone)
        .containsExactly(true, true, true, false);

    finish(readers.get(1), "\"}");
    work();
    assertThat(welcome.get(3)).isDone();
  }

  @Test
  void aMessageThatGetsNoRoomFailsItsCallAndNamesItsServer() {
    Admission.Account account = admission(Duration.ZERO).server("up");
    for (int n = 0; n < 3; n++) {
      halfFed(account).backlog().block();
    }
    assertThat(inbox.heard)
        .containsExactly(
            "4 TooLarge[reason=the server up is using all of its share of the gateway's memory]");
  }

  @Test
  void aFloodOfSmallMessagesLeavesTheEventLoop() {
    MessageReader reader = new MessageReader(inbox, null, admission(LONG).server("up"));
    Runnable flood = () -> IntStream.range(0, 5000).forEach(n -> finish(reader, "[" + n + "]"));
    ThreadExecutorMap.apply(flood, ImmediateEventExecutor.INSTANCE).run();
    assertThat(inbox.heard).hasSizeBetween(1, 1000);
    assertThat(reader.backlog().toFuture()).isNotDone();

    work();
    assertThat(inbox.heard).hasSize(5000).endsWith("[4998]", "[4999]");
  }
}
