package dev.toolgate.endpoint.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * What waits to be written to one socket. The next piece is made only when the socket has taken the
 * last, so a client that does not read costs one piece of buffer. Used on the socket's event loop.
 */
final class WriteQueue {
  private static final int WRITES_IN_A_TURN = 16;

  private record Tree(JsonPieces pieces, long weight) {}

  private final ChannelHandlerContext context;
  private final Queue<Object> queue = new ArrayDeque<>(4);
  private boolean writing;
  private int stalledTicks;
  private int writes;

  WriteQueue(ChannelHandlerContext context) {
    this.context = context;
  }

  ByteBuf buffer(long weight) {
    return context.alloc().ioBuffer((int) Math.min(weight, JsonPieces.PIECE) + 64);
  }

  void add(HttpObject part) {
    enqueue(part);
  }

  /** The weight only sizes the buffers. */
  void add(JsonPieces pieces, long weight) {
    enqueue(new Tree(pieces, weight));
  }

  /** Runs the action once everything added so far has been written. */
  void then(Runnable action) {
    enqueue(action);
  }

  /**
   * Counts a tick, and returns how many have passed since the socket last took what it was given.
   */
  int tick() {
    return writing ? ++stalledTicks : 0;
  }

  /** Closes the socket, after one attempt to write what has been added. */
  void cutOff() {
    context.executor().execute(context::close);
  }

  /** The socket has closed. */
  void discard() {
    queue.forEach(ReferenceCountUtil::release);
    queue.clear();
  }

  private void enqueue(Object part) {
    queue.add(part);
    if (!writing) {
      writing = true;
      // All that the loop has read at once is answered first, so that the writes share a wake-up of
      // their reader.
      context.executor().execute(this::pump);
    }
  }

  private void pump() {
    stalledTicks = 0;
    for (Object part = queue.peek(); part != null; part = queue.peek()) {
      if (part instanceof Runnable action) {
        queue.remove();
        action.run();
        continue;
      }
      ChannelFuture written =
          context.writeAndFlush(part instanceof Tree tree ? nextPiece(tree) : queue.remove());
      if (!written.isSuccess() || queue.peek() == part || endOfTurn(part)) {
        written.addListener(this::goOn);
        return;
      }
    }
    writing = false;
  }

  private boolean endOfTurn(Object written) {
    return written instanceof Tree && ++writes % WRITES_IN_A_TURN == 0;
  }

  // The next write is scheduled, since the loop would run a plain task before it reads any socket.
  private void goOn(Future<?> written) {
    if (written.isSuccess()) {
      var unused = context.executor().schedule(this::pump, 0, TimeUnit.NANOSECONDS);
    } else {
      cutOff();
    }
  }

  private HttpObject nextPiece(Tree tree) {
    ByteBuf piece = buffer(tree.weight());
    try {
      tree.pieces().writeNext(piece);
    } catch (RuntimeException e) {
      piece.release();
      cutOff(); // Half an answer may have gone out, so nothing can follow it.
      throw e;
    }
    if (tree.pieces().done()) {
      queue.remove();
    }
    return new DefaultHttpContent(piece);
  }
}
