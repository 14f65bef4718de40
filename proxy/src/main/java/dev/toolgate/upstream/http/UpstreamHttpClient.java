package dev.toolgate.upstream.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.concurrent.Threads;
import dev.toolgate.text.Visible;
import io.micronaut.http.netty.channel.EventLoopGroupRegistry;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.internal.ThreadExecutorMap;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * HTTP/1.1 to all servers, on the event loop that the call is already on. It never retries.
 *
 * <p>This is Netty's codec and not Micronaut's client, which does not say when a request leaves, as
 * "certainly not sent" needs, and which costs more than all of a call's checks.
 */
@Singleton
public final class UpstreamHttpClient {
  private final EventLoopGroup loops;
  private final Connector connector;
  private final Map<Place, HttpConnectionPool> pools = new ConcurrentHashMap<>();

  private record Place(EventLoop loop, Origin origin) {}

  @Inject
  UpstreamHttpClient(EventLoopGroupRegistry registry) {
    this(
        registry.getDefaultEventLoopGroup(),
        new Connector(new Proxies(System.getenv()), InetAddress::getAllByName));
  }

  UpstreamHttpClient(EventLoopGroup loops, Connector connector) {
    this.loops = loops;
    this.connector = connector;
  }

  /** Starts an exchange. Whatever happens, the receiver hears of its end, once. */
  HttpExchange exchange(
      HttpMethod method,
      URI url,
      Map<String, String> headers,
      byte[] body,
      ResponseReceiver receiver) {
    EventLoop loop =
        ThreadExecutorMap.currentExecutor() instanceof EventLoop current
                && loops.equals(current.parent())
            ? current
            : loops.next();
    HttpExchange exchange = new HttpExchange(loop, receiver);
    try {
      Origin origin = Origin.of(url);
      FullHttpRequest request = request(method, url, origin, headers, body);
      HttpConnectionPool pool =
          pools.computeIfAbsent(
              new Place(loop, origin), place -> new HttpConnectionPool(loop, origin, connector));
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
      HttpMethod method, URI url, Origin origin, Map<String, String> headers, byte[] body) {
    String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    FullHttpRequest request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1,
            method,
            url.getRawQuery() == null ? path : path + '?' + url.getRawQuery(),
            Unpooled.wrappedBuffer(body));
    request.headers().set(HttpHeaderNames.HOST, origin.authority());
    String credentials = Origin.credentials(url);
    if (credentials != null) {
      request
          .headers()
          .set(
              HttpHeaderNames.AUTHORIZATION,
              "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    for (Map.Entry<String, String> header : headers.entrySet()) {
      try {
        request.headers().set(header.getKey(), header.getValue());
      } catch (IllegalArgumentException e) {
        // The cause is left out, since its message may quote a secret.
        throw new IllegalArgumentException(
            "the header " + Visible.line(header.getKey()) + " is not valid");
      }
    }
    request
        .headers()
        .set(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.IDENTITY)
        .remove(HttpHeaderNames.TRANSFER_ENCODING)
        .remove(HttpHeaderNames.CONTENT_LENGTH);
    if (body.length > 0) {
      request.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
    }
    return request;
  }
}
