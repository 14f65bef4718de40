package dev.toolgate.access;

import dev.toolgate.settings.Settings;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import io.micronaut.http.HttpRequest;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Tells where a request comes from, believing {@code X-Forwarded-For} only of {@code
 * trustedProxies}.
 */
@Singleton
public final class Addresses {
  private static final int IPV6_HOUSEHOLD = 64;

  private final Settings settings;

  Addresses(Settings settings) {
    this.settings = settings;
  }

  /** A key for rate limits: the address, or for IPv6 its /64 block, which one party holds whole. */
  public String of(HttpRequest<?> request) {
    IPAddress address =
        new IPAddressString(request.getRemoteAddress().getAddress().getHostAddress()).getAddress();
    List<String> hops =
        List.of(String.join(",", request.getHeaders().getAll("X-Forwarded-For")).split(","));
    for (int i = hops.size() - 1; i >= 0 && isTrusted(address); i--) {
      IPAddress hop =
          hops.get(i).isBlank() ? null : new IPAddressString(hops.get(i).strip()).getAddress();
      if (hop == null) {
        break;
      }
      address = hop;
    }
    return (address.isIPv6() ? address.toPrefixBlock(IPV6_HOUSEHOLD) : address).toCanonicalString();
  }

  private boolean isTrusted(IPAddress address) {
    return settings.current().trustedProxies().stream()
        .anyMatch(range -> new IPAddressString(range).contains(address.toAddressString()));
  }
}
