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

/**
 * What waits to be written to one socket. The next piece is made only when the socket has taken the
 * last, so a client that does not read costs one piece of buffer. Used on the socket's event loop.
 */
final class Outbox {
  private record Tree(JsonPieces pieces, long weight) {}

  private final ChannelHandlerContext context;
  private final Backlog backlog;
  private final Queue<Object> queue = new ArrayDeque<>(4);
  private boolean writing;
  private long waiting;
  private int stalledTicks;
  private volatile long movedAt;

  Outbox(ChannelHandlerContext context, Backlog backlog) {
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
      if (!writing) {
        movedAt = System.nanoTime();
      }
      backlog.add(this, weight);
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

  /** When the socket last took a piece of a tree, by {@link System#nanoTime}. */
  long movedAt() {
    return movedAt;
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
    backlog.forget(this);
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

  // As a new task, so that the loop's other sockets have their turn between two pieces.
  private void goOn(Future<?> written) {
    if (written.isSuccess()) {
      context.executor().execute(this::pump);
    } else {
      cutOff();
    }
  }

  private HttpObject nextPiece(Tree tree) {
    movedAt = System.nanoTime();
    ByteBuf piece = buffer(tree.weight());
    tree.pieces().writeNext(piece);
    if (tree.pieces().done()) {
      queue.remove();
      waiting -= tree.weight();
      if (tree.weight() > JsonPieces.PIECE) {
        backlog.remove(this, tree.weight());
      }
    }
    return new DefaultHttpContent(piece);
  }
}
