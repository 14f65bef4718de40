package dev.toolgate.upstream.http;

import dev.toolgate.wire.Threads;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One event loop's connections to one origin. Only that loop touches it. */
final class Pool {
  /**
   * Node.js and uvicorn close an idle connection after 5 s. A request that crossed that close would
   * have an unknown outcome, so this side closes first.
   */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(4);

  private final Bootstrap bootstrap;
  private final @Nullable SslContext tls;
  private final String host;
  private final int port;

  /** The most recently used first. */
  private final ArrayDeque<Idle> idle = new ArrayDeque<>();

  private boolean sweeping;

  private record Idle(Line line, long until) {}

  Pool(Bootstrap bootstrap, @Nullable SslContext tls, String host, int port) {
    this.bootstrap = bootstrap;
    this.tls = tls;
    this.host = host;
    this.port = port;
  }

  void send(FullHttpRequest request, Exchange exchange) {
    for (Idle next = idle.pollFirst(); next != null; next = idle.pollFirst()) {
      if (next.line().open() && next.until() - System.nanoTime() > 0) {
        next.line().send(request, exchange);
        return;
      }
      next.line().close();
    }
    connect(request, exchange);
  }

  private void connect(FullHttpRequest request, Exchange exchange) {
    ChannelFuture connected =
        bootstrap
            .clone()
            .handler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    if (tls != null) {
                      channel.pipeline().addLast(tls.newHandler(channel.alloc(), host, port));
                    }
                    channel
                        .pipeline()
                        .addLast(
                            new HttpClientCodec(8 << 10, 64 << 10, 256 << 10),
                            new Line(channel, Pool.this::release));
                  }
                })
            .connect(host, port);
    connected.addListener(
        done -> {
          Line line = connected.channel().pipeline().get(Line.class);
          SslHandler ssl = connected.channel().pipeline().get(SslHandler.class);
          // Until the handshake is over, nothing has been sent.
          Future<?> ready = ssl == null || !done.isSuccess() ? connected : ssl.handshakeFuture();
          ready.addListener(
              shaken -> {
                if (shaken.isSuccess() && line != null) {
                  line.send(request, exchange);
                } else {
                  exchange.end(
                      shaken.cause() == null ? "it was closed" : Threads.reason(shaken.cause()));
                }
              });
        });
  }

  private void release(Line line) {
    idle.addFirst(new Idle(line, System.nanoTime() + IDLE_NANOS));
    if (!sweeping) {
      sweep();
    }
  }

  private void sweep() {
    while (!idle.isEmpty() && idle.getLast().until() - System.nanoTime() <= 0) {
      idle.removeLast().line().close();
    }
    sweeping = !idle.isEmpty();
    if (sweeping) {
      bootstrap.config().group().schedule(this::sweep, 1, TimeUnit.SECONDS);
    }
  }
}
