package dev.toolgate.upstream.http;

import dev.toolgate.wire.Threads;
import dev.toolgate.wire.Visible;
import io.micronaut.http.netty.channel.EventLoopGroupRegistry;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.util.internal.ThreadExecutorMap;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.1 to all servers, on the event loop that the call is already on. It never retries.
 *
 * <p>This is Netty's codec and not Micronaut's client, which does not say when a request leaves, as
 * "certainly not sent" needs, and which costs more than all of a call's checks.
 */
@Singleton
public final class HttpWire {
  private final EventLoopGroup loops;
  private final Bootstrap bootstrap;
  private final Map<Place, Pool> pools = new ConcurrentHashMap<>();
  private @Nullable SslContext tls;

  private record Place(EventLoop loop, boolean secure, String host, int port) {}

  HttpWire(EventLoopGroupRegistry registry) {
    loops = registry.getDefaultEventLoopGroup();
    bootstrap =
        new Bootstrap()
            .channel(NioSocketChannel.class)
            .resolver(new Resolvers())
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 10_000);
  }

  /** Starts an exchange. Whatever happens, the receiver hears of its end, once. */
  Exchange exchange(
      HttpMethod method, URI url, Map<String, String> headers, byte[] body, Receiver receiver) {
    EventLoop loop =
        ThreadExecutorMap.currentExecutor() instanceof EventLoop current
                && loops.equals(current.parent())
            ? current
            : loops.next();
    Exchange exchange = new Exchange(loop, receiver);
    try {
      FullHttpRequest request = request(method, url, headers, body);
      Pool pool =
          pools.computeIfAbsent(
              new Place(loop, Remote.secure(url), url.getHost(), Remote.port(url)), this::pool);
      if (loop.inEventLoop()) {
        pool.send(request, exchange);
      } else {
        loop.execute(() -> pool.send(request, exchange));
      }
    } catch (RuntimeException e) {
      exchange.end(Threads.reason(e));
    }
    return exchange;
  }

  private static FullHttpRequest request(
      HttpMethod method, URI url, Map<String, String> headers, byte[] body) {
    String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    FullHttpRequest request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1,
            method,
            url.getRawQuery() == null ? path : path + '?' + url.getRawQuery(),
            Unpooled.wrappedBuffer(body));
    request
        .headers()
        .set(
            HttpHeaderNames.HOST,
            url.getPort() < 0 ? url.getHost() : url.getHost() + ':' + url.getPort());
    for (Map.Entry<String, String> header : headers.entrySet()) {
      try {
        request.headers().set(header.getKey(), header.getValue());
      } catch (IllegalArgumentException e) {
        // Without its cause, which may quote a secret.
        throw new IllegalArgumentException(
            "the header " + Visible.line(header.getKey()) + " is not valid");
      }
    }
    request
        .headers()
        .remove(HttpHeaderNames.TRANSFER_ENCODING)
        .remove(HttpHeaderNames.CONTENT_LENGTH);
    if (body.length > 0) {
      request.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
    }
    return request;
  }

  private Pool pool(Place place) {
    return new Pool(
        bootstrap.clone(place.loop()),
        place.secure() ? tls() : null,
        place.host().replaceAll("[\\[\\]]", ""),
        place.port());
  }

  private synchronized SslContext tls() {
    try {
      if (tls == null) {
        tls = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS").build();
      }
      return tls;
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
