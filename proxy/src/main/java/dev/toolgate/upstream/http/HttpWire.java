package dev.toolgate.upstream.http;

import io.micronaut.context.BeanContext;
import io.micronaut.core.io.buffer.ByteArrayBufferFactory;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.MutableHttpRequest;
import io.micronaut.http.body.ByteBodyFactory;
import io.micronaut.http.client.DefaultHttpClientConfiguration;
import io.micronaut.http.client.HttpClientRegistry;
import io.micronaut.http.client.LoadBalancer;
import io.micronaut.http.client.RawHttpClient;
import io.micronaut.http.client.netty.NettyClientCustomizer;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one HTTP client for all servers, on the gateway's own event loops. It never retries. */
@Singleton
public final class HttpWire implements AutoCloseable {
  private static final ByteBodyFactory BODIES =
      ByteBodyFactory.createDefault(ByteArrayBufferFactory.INSTANCE);

  private final Departures departures = new Departures();
  private final BeanContext beans;
  private @Nullable RawHttpClient client;

  HttpWire(BeanContext beans) {
    this.beans = beans;
  }

  /**
   * The client is made when first needed, so a gateway with only local servers never pays for it.
   */
  synchronized RawHttpClient client() {
    if (client == null) {
      DefaultHttpClientConfiguration settings = new DefaultHttpClientConfiguration();
      settings.setFollowRedirects(false);
      settings.setDecompressionEnabled(false);
      settings.setConnectTimeout(Duration.ofSeconds(10));
      // Calls have deadlines of their own, and a quiet stream of notifications is healthy.
      settings.setReadTimeout(Duration.ZERO);
      // Node.js and uvicorn close an idle connection after 5 s. A request that crossed that close
      // would have an unknown outcome, so this side closes first.
      settings.setConnectionPoolIdleTimeout(Duration.ofSeconds(4));
      settings.setAlpnModes(List.of("http/1.1"));
      settings.setAddressResolverGroupName(Resolvers.NAME);
      settings.getConnectionPoolConfiguration().setMaxPendingConnections(256);
      beans.getBean(NettyClientCustomizer.Registry.class).register(departures);
      HttpClientRegistry<?> registry = beans.getBean(HttpClientRegistry.class);
      client = (RawHttpClient) registry.resolveClient(null, LoadBalancer.empty(), settings, beans);
    }
    return client;
  }

  /** Starts an exchange. Whatever happens, the receiver hears of its end, once. */
  Exchange exchange(
      RawHttpClient client,
      HttpMethod method,
      URI url,
      Map<String, String> headers,
      byte[] body,
      Receiver receiver) {
    Exchange exchange = new Exchange(departures, receiver);
    try {
      MutableHttpRequest<?> request = HttpRequest.create(method, "/").uri(url);
      headers.forEach(request::header);
      request.header(Departures.HEADER, exchange.ticket());
      client.exchange(request, BODIES.adapt(body), null).subscribe(exchange);
    } catch (RuntimeException e) {
      exchange.onError(e);
    }
    return exchange;
  }

  @PreDestroy
  @Override
  public synchronized void close() throws IOException {
    if (client != null) {
      client.close();
    }
  }
}
