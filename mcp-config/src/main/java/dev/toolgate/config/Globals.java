package dev.toolgate.config;

import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.policy.model.GuardianConfig;
import inet.ipaddr.IPAddressString;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The top-level settings, which only the file can give. */
record Globals(
    String host,
    int port,
    URI publicUrl,
    Path dataDir,
    @Nullable String database,
    @Nullable String secretKey,
    ToolNames toolNames,
    GuardianConfig guardian,
    AuditConfig audit,
    @Nullable TlsConfig tls,
    boolean jsonLogs,
    @Nullable URI tracesEndpoint,
    Set<String> redirectSchemes,
    List<String> trustedProxies) {

  private static final Pattern LISTEN =
      Pattern.compile("(?:(?:\\[([\\p{XDigit}:.]+)]|([A-Za-z0-9.-]+)):)?(\\d{1,5})");

  static Globals read(ConfigNode root, Locations locations) {
    Matcher listen = LISTEN.matcher(root.get("listen").text("8750").strip());
    if (!listen.matches() || Integer.parseInt(listen.group(3)) > 65535) {
      throw root.get("listen")
          .expected("HOST:PORT with a port up to 65535, such as 127.0.0.1:8750");
    }
    String host = listen.group(listen.group(1) == null ? 2 : 1);
    int port = Integer.parseInt(listen.group(3));
    TlsConfig tls = root.get("tls").limit(node -> tls(node, locations));
    ConfigNode publicUrl = root.get("publicUrl");
    ConfigNode dataDir = root.get("dataDir");

    return new Globals(
        host == null ? "127.0.0.1" : host,
        port,
        publicUrl.present()
            ? publicUrl(publicUrl)
            : URI.create((tls == null ? "http" : "https") + "://localhost:" + port),
        locations.resolve(dataDir, dataDir.text("~/.toolgate")),
        root.get("database").optional(Globals::database),
        root.get("secretKey").optional(PeopleReader::strongSecret),
        root.get("toolNames").choice(ToolNames.FULL),
        guardian(root.get("guardian")),
        AuditConfig.read(root.get("audit")),
        tls,
        root.get("logs").is("json", "text"),
        root.get("traces").optional(traces -> traces.only("endpoint").get("endpoint").url()),
        Set.copyOf(root.get("redirectSchemes").list(Globals::appScheme)),
        root.get("trustedProxies").list(Globals::network));
  }

  private static URI publicUrl(ConfigNode node) {
    URI url = node.url();
    if (url.getHost() == null || !url.toString().matches("https?://[^/?#@]+/?")) {
      throw node.error("expected only a scheme, host and port, such as https://gate.example.com");
    }
    return URI.create(url.getScheme() + "://" + url.getRawAuthority());
  }

  private static String database(ConfigNode node) {
    if (!node.text().startsWith("jdbc:postgresql:")) {
      throw node.error(
          "expected jdbc:postgresql://HOST/DATABASE?user=NAME; leave the key out to use SQLite");
    }
    return Masking.concealIn(node.text(), node);
  }

  private static GuardianConfig guardian(ConfigNode node) {
    node.only("provider", "baseUrl", "model", "apiKey", "effort", "timeout");
    ConfigNode chosen = node.get("provider");
    ConfigNode model = node.get("model");
    ConfigNode key = node.get("apiKey");
    String provider =
        chosen.present() || model.present()
            ? chosen.oneOf("rules", "openai", "anthropic")
            : "rules";
    return new GuardianConfig(
        provider,
        node.get("baseUrl").optional(url -> Masking.concealIn(url.url().toString(), url)),
        provider.equals("rules") ? model.optional(ConfigNode::text) : model.text(),
        key.present() && !key.anyText().isBlank() ? key.secret() : null,
        node.get("effort")
            .optional(
                effort ->
                    provider.equals("anthropic")
                        ? effort.oneOf("low", "medium", "high", "xhigh", "max")
                        : effort.oneOf("none", "minimal", "low", "medium", "high", "xhigh", "max")),
        node.get("timeout")
            .duration(Duration.ofMillis(1), Duration.ofMinutes(10), Duration.ofSeconds(15)));
  }

  private static TlsConfig tls(ConfigNode node, Locations locations) {
    node.only("certificate", "key");
    return new TlsConfig(
        locations.local(node.get("certificate")), locations.local(node.get("key")));
  }

  private static String appScheme(ConfigNode node) {
    String scheme = node.text().strip().toLowerCase(Locale.ROOT).replaceFirst(":(//)?$", "");
    if (!scheme.matches("[a-z][a-z0-9+.-]*")) {
      throw node.expected("only an app's scheme, such as warp");
    }
    // A browser would run such an address, or send the code somewhere other than to an app.
    if (scheme.matches(
        "https?|wss?|ftps?|file(system)?|data|blob|about|view-source|jar|intent|mailto|(java|vb)script")) {
      throw node.expected("a scheme that belongs to one app");
    }
    return scheme;
  }

  private static String network(ConfigNode node) {
    String text = node.text().strip();
    if (!new IPAddressString(text).isIPAddress()) {
      throw node.expected("an IP address or a range such as 10.0.0.0/8");
    }
    return text;
  }

  @Override
  public String toString() {
    return "settings for " + host + ":" + port;
  }
}
