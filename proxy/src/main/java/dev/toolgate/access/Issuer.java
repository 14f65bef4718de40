package dev.toolgate.access;

import dev.toolgate.origin.Urls;
import dev.toolgate.settings.Settings;
import jakarta.inject.Singleton;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's names in OAuth. The issuer is always {@code publicUrl}. A client compares the
 * resource with the address that it was given, so a local gateway answers to each loopback name.
 */
@Singleton
public final class Issuer {
  public static final String MCP = "/mcp";
  public static final String RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

  private final Settings settings;

  Issuer(Settings settings) {
    this.settings = settings;
  }

  public String id() {
    return Urls.origin(settings.current().publicUrl());
  }

  /** The origin to name to a client that sent this {@code Host} header. */
  public String origin(@Nullable String host) {
    URI asked = Urls.parse(Urls.scheme(settings.current().publicUrl()) + "://" + host);
    return asked != null && isOwn(asked) ? Urls.origin(asked) : id();
  }

  /** Whether a resource indicator (RFC 8707) means this gateway. */
  public boolean isResource(String resource) {
    URI url = Urls.parse(resource);
    return url != null
        && isOwn(url)
        && url.getRawUserInfo() == null
        && url.getRawQuery() == null
        && url.getRawFragment() == null
        && url.getRawPath().matches("(" + MCP + ")?/?");
  }

  private boolean isOwn(URI url) {
    URI own = settings.current().publicUrl();
    return Urls.origin(url).equals(Urls.origin(own))
        || (Urls.loopback(own)
            && Urls.loopback(url)
            && Urls.scheme(url).equals(Urls.scheme(own))
            && url.getPort() == own.getPort());
  }
}
