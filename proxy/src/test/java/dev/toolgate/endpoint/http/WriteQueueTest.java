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
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WriteQueueTest {
  private static final int ANSWER = 20 * JsonPieces.PIECE;

  /** A client that is being sent a large answer, and reads only when told to. */
  private static final class Reader extends ChannelOutboundHandlerAdapter {
    final Queue<ChannelPromise> unread = new ArrayDeque<>();
    final EmbeddedChannel socket = new EmbeddedChannel(this, new ChannelOutboundHandlerAdapter());

    final WriteQueue queue = new WriteQueue(socket.pipeline().lastContext());

    Reader(JsonNode answer) {
      queue.add(new JsonPieces(new byte[0], answer, new byte[0]), ANSWER);
      socket.runPendingTasks();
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
  }

  @Test
  void aSlowClientGetsOnePieceAtATimeAndOnlyAStallIsCounted() {
    Reader reader = new Reader(new TextNode("x".repeat(ANSWER)));
    AtomicBoolean written = new AtomicBoolean();
    reader.queue.then(() -> written.set(true));
    while (!written.get()) {
      assertThat(reader.unread).hasSize(1);
      assertThat(reader.queue.tick()).isEqualTo(1);
      assertThat(reader.queue.tick()).isEqualTo(2);
      reader.read();
    }
    assertThat(reader.queue.tick()).isZero();
  }

  @Test
  void anAnswerThatFailsHalfWayClosesItsSocket() {
    Reader reader = new Reader(Json.array().add("x".repeat(ANSWER)).addPOJO(new Object()));
    while (!reader.unread.isEmpty()) {
      reader.read();
    }
    reader.socket.runPendingTasks();
    assertThat(reader.socket.isOpen()).isFalse();
  }
}
