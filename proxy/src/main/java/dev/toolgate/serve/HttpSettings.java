package dev.toolgate.serve;

import dev.toolgate.config.Config;
import dev.toolgate.config.TlsConfig;
import java.util.HashMap;
import java.util.Map;

/** Micronaut's settings, which follow from Toolgate's and are read from nowhere else. */
final class HttpSettings {
  private HttpSettings() {}

  static Map<String, Object> of(Config config) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("micronaut.application.name", "toolgate");
    settings.put("micronaut.server.host", config.host());
    settings.put("micronaut.server.port", config.port());
    settings.put("micronaut.server.max-request-size", 2 << 20);
    settings.put("micronaut.server.date-header", false);
    // The Host check decides about origins; Micronaut's own would refuse a reverse proxy's.
    settings.put("micronaut.server.cors.localhost-pass-through", true);
    settings.put("micronaut.server.netty.compression-threshold", -1);
    // The other cores are for the audit log's writer and the servers' processes.
    settings.put(
        "micronaut.netty.event-loops.default.num-threads",
        Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    settings.put("micronaut.netty.event-loops.default.shutdown-quiet-period", "0s");
    TlsConfig tls = config.tls();
    if (tls != null) {
      settings.put("micronaut.server.ssl.enabled", true);
      settings.put("micronaut.server.ssl.port", config.port());
      settings.put("micronaut.server.ssl.key-name", "tls");
      settings.put("micronaut.certificate.file.tls.path", tls.key().toString());
      settings.put("micronaut.certificate.file.tls.certificate-path", tls.certificate().toString());
      settings.put("micronaut.certificate.file.tls.format", "pem");
      settings.put("micronaut.certificate.file.tls.refresh-mode", "scheduler");
      settings.put("micronaut.certificate.file.tls.refresh-interval", "1h");
    }
    return settings;
  }
}
