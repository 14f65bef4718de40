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
import org.jspecify.annotations.Nullable;

/**
 * What waits to be written to one socket. The next piece is made only when the socket has taken the
 * last, so a client that does not read costs one piece of buffer. Used on the socket's event loop.
 */
final class WriteQueue {
  /** How many checks, a second apart, may find a large answer stalled while memory is short. */
  static final int PATIENCE = 5;

  private record Tree(JsonPieces pieces, long weight) {}

  private final ChannelHandlerContext context;
  private final WriteBacklog backlog;
  private final Queue<Object> queue = new ArrayDeque<>(4);
  private boolean writing;
  private long waiting;
  private int stalledTicks;
  private long held;
  private int stalledLooks;
  private @Nullable Future<?> watch;

  WriteQueue(ChannelHandlerContext context, WriteBacklog backlog) {
    this.context = context;
    this.backlog = backlog;
  }

  ByteBuf buffer(long weight) {
    return context.alloc().ioBuffer((int) Math.min(weight, JsonPieces.PIECE) + 64);
  }

  void add(HttpObject part) {
    enqueue(part);
  }

  void add(JsonPieces pieces, long weight) {
    waiting += weight;
    if (weight > JsonPieces.PIECE) {
      hold(weight);
    }
    enqueue(new Tree(pieces, weight));
  }

  /** Runs the action once everything added so far has been written. */
  void then(Runnable action) {
    enqueue(action);
  }

  /** The weight of the trees that have not been written yet. */
  long waiting() {
    return waiting;
  }

  /**
   * Counts a tick, and returns how many have passed since the socket last took what it was given.
   */
  int tick() {
    return writing ? ++stalledTicks : 0;
  }

  void cutOff() {
    var unused = context.close();
  }

  /** The socket has closed. */
  void discard() {
    queue.forEach(ReferenceCountUtil::release);
    queue.clear();
    hold(-held);
  }

  private void hold(long weight) {
    held += weight;
    backlog.change(weight);
    if (held > 0 && watch == null) {
      watch = context.executor().scheduleWithFixedDelay(this::look, 1, 1, TimeUnit.SECONDS);
    } else if (held == 0 && watch != null) {
      watch.cancel(false);
      watch = null;
    }
  }

  // Checks are counted instead of timed, so that a pause of the gateway is not blamed on the
  // client.
  private void look() {
    if (!context.channel().isActive()) {
      discard();
    } else if (++stalledLooks >= PATIENCE && backlog.memoryIsShort()) {
      cutOff();
    }
  }

  private void enqueue(Object part) {
    queue.add(part);
    if (!writing) {
      pump();
    }
  }

  private void pump() {
    writing = true;
    stalledTicks = 0;
    stalledLooks = 0;
    for (Object part = queue.peek(); part != null; part = queue.peek()) {
      if (part instanceof Runnable action) {
        queue.remove();
        action.run();
        continue;
      }
      ChannelFuture written =
          context.writeAndFlush(part instanceof Tree tree ? nextPiece(tree) : queue.remove());
      if (!written.isSuccess() || queue.peek() == part) {
        written.addListener(this::goOn);
        return;
      }
    }
    writing = false;
  }

  // The next write is a new task, so that the loop's other sockets have their turn between two
  // pieces.
  private void goOn(Future<?> written) {
    if (written.isSuccess()) {
      context.executor().execute(this::pump);
    } else {
      cutOff();
    }
  }

  private HttpObject nextPiece(Tree tree) {
    ByteBuf piece = buffer(tree.weight());
    try {
      tree.pieces().writeNext(piece);
    } catch (RuntimeException | OutOfMemoryError e) {
      piece.release();
      cutOff(); // Half an answer may have gone out, so nothing can follow it.
      throw e;
    }
    if (tree.pieces().done()) {
      queue.remove();
      waiting -= tree.weight();
      if (tree.weight() > JsonPieces.PIECE) {
        hold(-tree.weight());
      }
    }
    return new DefaultHttpContent(piece);
  }
}
