package dev.toolgate.endpoint.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.json.Json;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WriteQueueTest {
  private static final int ANSWER = 20 * JsonPieces.PIECE;

  private boolean roomWanted;
  private final WriteBacklog backlog = new WriteBacklog(ANSWER + 1, () -> roomWanted);

  /** A client that is being sent a large answer, and reads only when told to. */
  private final class Reader extends ChannelOutboundHandlerAdapter {
    final Queue<ChannelPromise> unread = new ArrayDeque<>();
    final EmbeddedChannel socket = new EmbeddedChannel(this, new ChannelOutboundHandlerAdapter());

    Reader() {
      this(new TextNode("x".repeat(ANSWER)));
    }

    Reader(JsonNode answer) {
      socket.freezeTime();
      new WriteQueue(socket.pipeline().lastContext(), backlog)
          .add(new JsonPieces(new byte[0], answer, new byte[0]), ANSWER);
    }

    @Override
    public void write(ChannelHandlerContext context, Object piece, ChannelPromise promise) {
      ReferenceCountUtil.release(piece);
      unread.add(promise);
    }

    void read() {
      unread.remove().setSuccess();
      socket.runPendingTasks();
    }

    void pass(int steps, int secondsEach) {
      for (int i = 0; i < steps; i++) {
        socket.advanceTimeBy(secondsEach, TimeUnit.SECONDS);
        socket.runPendingTasks();
      }
    }
  }

  @Test
  void aStalledClientIsCutOffOnlyWhileMemoryIsShort() {
    Reader stalled = new Reader();
    stalled.pass(2 * WriteQueue.PATIENCE, 1);
    assertThat(stalled.socket.isOpen()).isTrue();

    Reader fresh = new Reader();
    stalled.pass(1, 1);
    fresh.pass(1, 1);
    assertThat(stalled.socket.isOpen()).isFalse();
    assertThat(fresh.socket.isOpen()).isTrue();
  }

  @Test
  void aStalledClientMakesWayForAResultThatWaitsForRoom() {
    Reader stalled = new Reader();
    stalled.pass(2 * WriteQueue.PATIENCE, 1);
    roomWanted = true;
    Reader fresh = new Reader();
    stalled.pass(1, 1);
    assertThat(stalled.socket.isOpen()).isFalse();
    assertThat(fresh.socket.isOpen()).isTrue();
  }

  @Test
  void anAnswerThatFailsHalfWayClosesItsSocket() {
    Reader reader = new Reader(Json.array().add("x".repeat(ANSWER)).addPOJO(new Object()));
    while (!reader.unread.isEmpty()) {
      reader.read();
    }
    assertThat(reader.socket.isOpen()).isFalse();
  }

  @Test
  void aPauseOfTheGatewayIsNotHeldAgainstAClient() {
    backlog.change(ANSWER);
    Reader reader = new Reader();
    reader.pass(1, 60);
    assertThat(reader.socket.isOpen()).isTrue();
    reader.pass(WriteQueue.PATIENCE - 1, 1);
    assertThat(reader.socket.isOpen()).isFalse();
  }

  @Test
  void aSlowClientGetsItsWholeAnswerAndFreesItsShare() {
    backlog.change(ANSWER);
    Reader reader = new Reader();
    while (!reader.unread.isEmpty()) {
      reader.pass(WriteQueue.PATIENCE - 1, 1);
      reader.read();
    }
    assertThat(reader.socket.isOpen()).isTrue();
    assertThat(backlog.memoryIsShort()).isFalse();
    assertThat(reader.socket.runScheduledPendingTasks()).as("the next look").isEqualTo(-1);
  }
}
