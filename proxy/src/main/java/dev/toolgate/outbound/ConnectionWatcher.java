package dev.toolgate.outbound;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/**
 * Tells an exchange the moment before its request is written, and on which connection. Micronaut's
 * client offers neither, yet only so is "not sent" certain, and only so can a stream be closed. It
 * also keeps a connection that is in doubt from being used again.
 */
final class ConnectionWatcher extends ChannelDuplexHandler {
  /**
   * The header that carries a {@link Mark} through the client. It is removed before the request
   * leaves.
   */
  static final AsciiString MARK = AsciiString.cached("toolgate-exchange");

  private @Nullable HttpExchange exchange;
  private @Nullable ChannelFuture written;
  private boolean interim;

  /** A header's value, which Netty keeps as the object that it is. */
  record Mark(HttpExchange exchange) implements CharSequence {
    @Override
    public int length() {
      return 0;
    }

    @Override
    public char charAt(int index) {
      throw new IndexOutOfBoundsException(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return this;
    }

    @Override
    public String toString() {
      return "";
    }
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (message instanceof HttpRequest request) {
      HttpExchange sender =
          ((Mark) request.headers().valueCharSequenceIterator(MARK).next()).exchange();
      request.headers().remove(MARK);
      if (context.channel().isActive() && sender.departing(context.channel())) {
        exchange = sender;
        written = context.write(message, promise.unvoid());
        return;
      }
    }
    ReferenceCountUtil.release(message);
    promise.tryFailure(new ClosedChannelException());
    var unused = context.close();
  }

  /**
   * Requests that share a commit are written in a row, so that they share a wake-up of their
   * server.
   */
  @Override
  public void flush(ChannelHandlerContext context) {
    context.executor().execute(context::flush);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    HttpExchange current = exchange;
    if (current == null
        || (message instanceof HttpObject part && part.decoderResult().isFailure())) {
      ReferenceCountUtil.release(message);
      exceptionCaught(
          context,
          context.channel().isActive()
              ? new IOException("its response is not valid HTTP")
              : new ClosedChannelException());
      return;
    }
    if (message instanceof HttpResponse head) {
      interim = head.status().code() < 200;
    }
    if (interim) { // Micronaut's client would take a 102 or a 103 for the response.
      ReferenceCountUtil.release(message);
      return;
    }
    if (message instanceof LastHttpContent) {
      exchange = null;
      current.received();
      if (written == null || !written.isSuccess()) {
        var unused = context.close(); // The server has answered before it read the whole request.
      }
    }
    context.fireChannelRead(message);
  }

  /** Closing makes the client end the exchange, if there is one. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    if (exchange != null) {
      exchange.broke(error);
      exchange = null;
    }
    var unused = context.close();
  }
}
