package dev.toolgate.policy;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Wildcard;
import dev.toolgate.policy.text.Words;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;

/** A tool's {@code allowedDomains}: host names, in which {@code *} is a wildcard. */
final class Domains {
  private final List<String> patterns;

  Domains(List<String> domains) {
    patterns = domains.stream().map(domain -> Wildcard.stars(canonical(domain))).toList();
  }

  /** Whether an entry is more than a host and its port, so that no URL could match it. */
  static boolean isNoHost(String domain) {
    return domain.contains("/") || domain.contains("@") || Words.hasSpace(domain);
  }

  /** A URL that parsers could read differently, by a backslash or a user name, is not allowed. */
  boolean allows(String url) {
    int start = url.indexOf("://") + 3;
    if (start == 2
        || !url.substring(0, start - 3)
            .chars()
            .allMatch(c -> Words.isNamePart((char) c) || c == '+')) {
      start = 0;
    }
    int end = start;
    while (end < url.length()
        && "/?#".indexOf(url.charAt(end)) < 0
        && url.charAt(end) != Marks.ONE) {
      end++;
    }
    try {
      URI authority = new URI("//" + url.substring(start, end));
      String host = authority.getHost();
      return host != null
          && authority.getRawUserInfo() == null
          && (Wildcard.matchesAny(patterns, canonical(host))
              || Wildcard.matchesAny(patterns, canonical(host) + ':' + authority.getPort()));
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private static String canonical(String host) {
    return Words.lower(host.endsWith(".") ? host.substring(0, host.length() - 1) : host);
  }
}
