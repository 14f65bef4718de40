package dev.toolgate.access.credential;

import java.net.URI;
import java.util.Locale;
import java.util.Set;

/** The parts of an address that browsers compare, spelt as they spell them. */
public final class Origins {
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

  private Origins() {}

  /** Scheme, host and any port that is not the scheme's own. */
  public static String of(URI url) {
    boolean usualPort = url.getPort() < 0 || url.getPort() == (secure(url) ? 443 : 80);
    return scheme(url) + "://" + host(url) + (usualPort ? "" : ":" + url.getPort());
  }

  /** Empty if there is none. */
  public static String scheme(URI url) {
    return url.getScheme() == null ? "" : url.getScheme().toLowerCase(Locale.ROOT);
  }

  /** Empty if there is none. */
  public static String host(URI url) {
    return url.getHost() == null ? "" : url.getHost().toLowerCase(Locale.ROOT);
  }

  public static boolean secure(URI url) {
    return scheme(url).equals("https");
  }

  public static boolean loopback(URI url) {
    return LOOPBACK.contains(host(url));
  }
}
