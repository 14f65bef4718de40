package dev.toolgate.access.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import inet.ipaddr.IPAddressString;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.ssl.SSLContexts;

/**
 * Fetches a small document from an address that a stranger chose. It connects only to public
 * addresses, judged as they are resolved for that very connection, and follows no redirect.
 */
@Singleton
final class PublicWeb {
  private static final int SECONDS = 5;
  private static final List<IPAddressString> UNICAST =
      ranges("0.0.0.0/1", "128.0.0.0/2", "192.0.0.0/3", "2000::/3");

  // IANA's special-purpose blocks, and the IPv6 ones that wrap an IPv4 address.
  private static final List<IPAddressString> SPECIAL =
      ranges(
          "0.0.0.0/8",
          "10.0.0.0/8",
          "100.64.0.0/10",
          "127.0.0.0/8",
          "169.254.0.0/16",
          "172.16.0.0/12",
          "192.0.0.0/24",
          "192.0.2.0/24",
          "192.88.99.0/24",
          "192.168.0.0/16",
          "198.18.0.0/15",
          "198.51.100.0/24",
          "203.0.113.0/24",
          "2001::/23",
          "2001:db8::/32",
          "2002::/16",
          "3fff::/20");

  record Document(String body, String cacheControl) {}

  private final Predicate<InetAddress> reachable;
  private final Supplier<SSLContext> tls;

  @Inject
  PublicWeb() {
    this(PublicWeb::isPublic, SSLContexts::createSystemDefault);
  }

  PublicWeb(Predicate<InetAddress> reachable, Supplier<SSLContext> tls) {
    this.reachable = reachable;
    this.tls = tls;
  }

  static boolean isPublic(InetAddress address) {
    IPAddressString text = new IPAddressString(address.getHostAddress());
    return UNICAST.stream().anyMatch(range -> range.contains(text))
        && SPECIAL.stream().noneMatch(range -> range.contains(text));
  }

  Document get(URI url, int largest) throws IOException {
    HttpGet request = new HttpGet(url);
    request.setHeader("Accept", "application/json");
    // One deadline for all of it, since a server can send a byte now and then for ever.
    CompletableFuture.delayedExecutor(SECONDS, TimeUnit.SECONDS).execute(request::cancel);
    try (CloseableHttpClient client = client()) {
      return client.execute(
          request,
          response -> {
            try {
              return read(response, largest);
            } finally {
              request.cancel(); // Or closing would first read the rest of the body.
            }
          });
    }
  }

  private static Document read(ClassicHttpResponse response, int largest) throws IOException {
    if (response.getCode() != 200 || response.getEntity() == null) {
      throw new IOException("it answered " + response.getCode());
    }
    byte[] body = response.getEntity().getContent().readNBytes(largest + 1);
    if (body.length > largest) {
      throw new IOException("it is larger than " + (largest >> 10) + " KiB");
    }
    List<String> caching =
        Stream.of(response.getHeaders("Cache-Control")).map(Header::getValue).toList();
    return new Document(new String(body, UTF_8), String.join(",", caching));
  }

  private CloseableHttpClient client() {
    var resolver =
        new SystemDefaultDnsResolver() {
          @Override
          public InetAddress[] resolve(String host) throws UnknownHostException {
            InetAddress[] addresses = super.resolve(host);
            if (!Arrays.stream(addresses).allMatch(reachable)) {
              throw new UnknownHostException("its host has no public address");
            }
            return addresses;
          }
        };
    return HttpClients.custom()
        .setConnectionManager(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setDnsResolver(resolver)
                .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls.get()))
                .build())
        .setUserAgent("Toolgate")
        .disableRedirectHandling()
        .disableAutomaticRetries()
        .disableContentCompression()
        .disableCookieManagement()
        .build();
  }

  private static List<IPAddressString> ranges(String... blocks) {
    return Stream.of(blocks).map(IPAddressString::new).toList();
  }
}
