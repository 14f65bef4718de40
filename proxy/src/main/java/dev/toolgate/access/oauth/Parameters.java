package dev.toolgate.access.oauth;

import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.toolgate.access.Issuer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An OAuth request's query or form. */
record Parameters(Map<String, List<String>> all) {
  private static final int LONGEST = 16 << 10;

  static Parameters parse(String encoded) {
    if (encoded.length() > LONGEST) {
      throw new OAuthError(OAuth2Error.INVALID_REQUEST, "The parameters are longer than 16 KiB.");
    }
    Map<String, List<String>> all;
    try {
      all = URLUtils.parseParameters(encoded);
    } catch (IllegalArgumentException e) {
      throw new OAuthError(OAuth2Error.INVALID_REQUEST, "The parameters are not URL-encoded.");
    }
    if (all.entrySet().stream()
        .anyMatch(each -> each.getValue().size() > 1 && !each.getKey().equals("resource"))) {
      throw new OAuthError(OAuth2Error.INVALID_REQUEST, "A parameter is given twice.");
    }
    return new Parameters(all);
  }

  /** One with no value counts as absent. */
  @Nullable String get(String name) {
    List<String> values = all.get(name);
    return values == null || values.get(0).isBlank() ? null : values.get(0);
  }

  String require(String name) {
    String value = get(name);
    if (value == null) {
      throw new OAuthError(OAuth2Error.INVALID_REQUEST, "The parameter " + name + " is missing.");
    }
    return value;
  }

  /** Clients of 2025-03-26 name no resource; the only one is meant. */
  void requireResource(Issuer issuer) {
    if (!all.getOrDefault("resource", List.of()).stream().allMatch(issuer::isResource)) {
      throw new OAuthError(
          OAuth2Error.INVALID_TARGET,
          "Tokens are issued only for " + issuer.id() + Issuer.MCP + ".");
    }
  }
}
