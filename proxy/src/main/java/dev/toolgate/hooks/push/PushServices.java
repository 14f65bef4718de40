package dev.toolgate.hooks.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.origin.Urls;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;

/**
 * Where a subscription may point. Any user can submit an endpoint, so it must belong to a listed
 * service. Unlike a check of addresses, this cannot be undone by a name that resolves differently
 * later.
 */
final class PushServices {
  private static final List<String> HOSTS = load();

  private PushServices() {}

  static boolean accepts(HookConfig.Push hook, URI endpoint) {
    if (endpoint.getHost() == null || endpoint.getRawUserInfo() != null) {
      return false;
    }
    String origin = Urls.origin(endpoint);
    return hook.services().stream().anyMatch(service -> Urls.origin(service).equals(origin))
        || HOSTS.stream()
            .anyMatch(
                host ->
                    origin.startsWith("https://")
                        && origin.endsWith((host.startsWith(".") ? "" : "//") + host));
  }

  private static List<String> load() {
    try (InputStream in = PushServices.class.getResourceAsStream("/hooks/push-services.txt")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
