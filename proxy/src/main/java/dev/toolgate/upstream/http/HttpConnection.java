package dev.toolgate.upstream.http;

import dev.toolgate.concurrent.Threads;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection that carries one exchange at a time, and reads only as fast as that takes the body.
 */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
  private final Channel channel;
  private final Consumer<HttpConnection> release;
  private @Nullable HttpExchange exchange;
  private @Nullable ChannelFuture written;
  private boolean interim;
  private boolean keepAlive;

  HttpConnection(Channel channel, Consumer<HttpConnection> release) {
    this.channel = channel;
    this.release = release;
  }

  boolean open() {
    return channel.isActive();
  }

  void close() {
    channel.close();
  }

  void send(FullHttpRequest request, HttpExchange next) {
    if (!open()) {
      next.end("it was closed");
    } else if (next.departing(this)) {
      exchange = next;
      written =
          channel
              .writeAndFlush(request)
              .addListener(
                  write -> {
                    if (!write.isSuccess()) {
                      fail(Threads.reason(write.cause()));
                    }
                  });
    } else {
      release.accept(this);
      next.end("the request was withdrawn");
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
    HttpExchange current = exchange;
    if (current == null || message.decoderResult().isFailure()) {
      fail(open() ? "its response is not valid HTTP" : "it was closed");
    } else if (message instanceof HttpResponse head) {
      interim = head.status().code() < 200;
      keepAlive = HttpUtil.isKeepAlive(head);
      if (!interim) {
        current.head(head);
      }
    } else if (!interim) {
      take(current, (HttpContent) message);
    }
  }

  private void take(HttpExchange current, HttpContent part) {
    boolean last = part instanceof LastHttpContent;
    if (last) {
      current.received();
    }
    CompletableFuture<Void> taken = current.data(ByteBufUtil.getBytes(part.content()));
    if (last) {
      exchange = null;
      current.end(null);
      if (keepAlive && written != null && written.isSuccess()) {
        channel.config().setAutoRead(true);
        release.accept(this);
      } else {
        close();
      }
    } else if (!taken.isDone() || taken.isCompletedExceptionally()) {
      channel.config().setAutoRead(false);
      taken.whenCompleteAsync(
          (done, error) -> {
            if (!current.equals(exchange)) {
              return;
            }
            if (error != null) {
              fail("its response could not be handled");
            } else if (current.caughtUp()) { // One read can bring many parts.
              channel.config().setAutoRead(true);
            }
          },
          channel.eventLoop());
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail("it was closed");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    fail(Threads.reason(error));
  }

  private void fail(String reason) {
    HttpExchange current = exchange;
    exchange = null;
    close();
    if (current != null) {
      current.end(reason);
    }
  }
}
