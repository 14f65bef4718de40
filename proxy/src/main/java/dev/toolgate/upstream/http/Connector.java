package dev.toolgate.upstream.http;

import dev.toolgate.concurrent.Threads;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** Opens connections: to the first of a name's addresses that answers, or through a proxy. */
final class Connector {
  private final Executor threads = Executors.newCachedThreadPool(Threads.daemon("dns"));
  private final Proxies proxies;
  private final Names names;
  private @Nullable SslContext tls;

  private final Bootstrap bootstrap =
      new Bootstrap()
          .channel(NioSocketChannel.class)
          .disableResolver()
          .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 10_000)
          .option(ChannelOption.SO_KEEPALIVE, true);

  /** Looks a name up, and may block. */
  interface Names {
    InetAddress[] find(String host) throws UnknownHostException;
  }

  private record Route(
      Origin origin, @Nullable URI proxy, @Nullable SslContext tls, List<InetAddress> addresses) {}

  Connector(Proxies proxies, Names names) {
    this.proxies = proxies;
    this.names = names;
  }

  /** Completes after any handshake. Until then no request has been sent. */
  CompletableFuture<HttpConnection> open(
      EventLoop loop, Origin origin, Consumer<HttpConnection> release) {
    return CompletableFuture.supplyAsync(() -> route(origin), threads)
        .thenComposeAsync(route -> connect(loop, route, 0, release), loop);
  }

  private Route route(Origin origin) {
    URI proxy = proxies.to(origin);
    try {
      InetAddress[] found = names.find((proxy == null ? origin : Origin.of(proxy)).name());
      return new Route(origin, proxy, origin.secure() ? tls() : null, List.of(found));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized SslContext tls() throws SSLException {
    if (tls == null) {
      tls = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS").build();
    }
    return tls;
  }

  private CompletableFuture<HttpConnection> connect(
      EventLoop loop, Route route, int attempt, Consumer<HttpConnection> release) {
    Origin origin = route.origin();
    InetAddress address = route.addresses().get(attempt);
    HttpProxyHandler tunnel = route.proxy() == null ? null : tunnel(route.proxy(), address);
    ChannelFuture connected =
        bootstrap
            .clone(loop)
            .handler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    // Keep-alive probes stop a firewall from dropping a quiet connection, and
                    // detect it if one has.
                    channel
                        .config()
                        .setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), 60);
                    if (tunnel != null) {
                      channel.pipeline().addLast(tunnel);
                    }
                    if (route.tls() != null) {
                      channel
                          .pipeline()
                          .addLast(
                              route
                                  .tls()
                                  .newHandler(channel.alloc(), origin.name(), origin.port()));
                    }
                    channel
                        .pipeline()
                        .addLast(
                            new HttpClientCodec(8 << 10, 64 << 10, 256 << 10),
                            new HttpConnection(channel, release));
                  }
                })
            .connect(
                tunnel == null
                    ? new InetSocketAddress(address, origin.port())
                    : InetSocketAddress.createUnresolved(origin.name(), origin.port()));
    HttpConnection connection = connected.channel().pipeline().get(HttpConnection.class);
    SslHandler ssl = connected.channel().pipeline().get(SslHandler.class);
    return when(connected)
        .thenCompose(done -> when(tunnel == null ? connected : tunnel.connectFuture()))
        .thenCompose(done -> when(ssl == null ? connected : ssl.handshakeFuture()))
        .thenApply(done -> connection)
        .exceptionallyCompose(
            error ->
                connected.isSuccess() || attempt + 1 == route.addresses().size()
                    ? CompletableFuture.failedFuture(error)
                    : connect(loop, route, attempt + 1, release));
  }

  private static HttpProxyHandler tunnel(URI proxy, InetAddress address) {
    InetSocketAddress at = new InetSocketAddress(address, Origin.of(proxy).port());
    String credentials = Origin.credentials(proxy);
    if (credentials == null) {
      return new HttpProxyHandler(at);
    }
    String[] userAndPassword = credentials.split(":", 2);
    return new HttpProxyHandler(at, userAndPassword[0], userAndPassword[1]);
  }

  private static CompletableFuture<Boolean> when(Future<?> step) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    step.addListener(
        over -> {
          if (over.isSuccess()) {
            done.complete(true);
          } else {
            done.completeExceptionally(over.cause());
          }
        });
    return done;
  }
}
