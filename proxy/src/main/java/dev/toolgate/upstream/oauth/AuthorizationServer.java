package dev.toolgate.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.outbound.Origin;
import dev.toolgate.text.Visible;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server's authorization server, as its metadata describes it (RFC 9728, RFC 8414).
 *
 * @param resource what tokens are asked for
 * @param scopes what the server says that it needs
 */
record AuthorizationServer(
    URI server, URI resource, String issuer, JsonNode metadata, List<String> scopes) {
  /** Blocks. The configured issuer is the entry's {@code oauth.issuer}. */
  static AuthorizationServer discover(
      OAuthHttpClient http, URI server, Challenge challenge, @Nullable String configured)
      throws IOException {
    String named = challenge.parameter("resource_metadata");
    URI plain = URI.create(origin(server) + path(server));
    ObjectNode found =
        http.first(
            named != null
                ? List.of(OAuthHttpClient.checked(named, server))
                : Stream.of(path(server), "")
                    .distinct()
                    .map(
                        path ->
                            URI.create(
                                origin(server) + "/.well-known/oauth-protected-resource" + path))
                    .toList(),
            "resource",
            server);
    // Under revision 2025-03-26 the server's origin is its authorization server.
    JsonNode described =
        found != null
            ? found
            : Json.object()
                .put("resource", plain.toString())
                .set("authorization_servers", Json.array().add(origin(server)));

    URI resource = OAuthHttpClient.checked(described.path("resource").textValue(), server);
    if (!origin(resource).equalsIgnoreCase(origin(server))
        || !(path(server) + "/").startsWith(path(resource) + "/")) {
      throw new IOException("its OAuth metadata is for another resource, " + resource);
    }
    List<String> listed = texts(described.path("authorization_servers"));
    URI issuer =
        OAuthHttpClient.checked(
            listed.stream()
                .filter(one -> same(one, configured))
                .findFirst()
                .orElse(listed.isEmpty() ? origin(server) : listed.get(0)),
            server);
    ObjectNode metadata =
        http.first(
            Stream.of(
                    "/.well-known/oauth-authorization-server" + path(issuer),
                    "/.well-known/openid-configuration" + path(issuer),
                    path(issuer) + "/.well-known/openid-configuration")
                .distinct()
                .map(path -> URI.create(origin(issuer) + path))
                .toList(),
            "token_endpoint",
            server);
    if (metadata == null) {
      throw new IOException("no authorization server describes itself at " + issuer);
    }
    String claimed = metadata.path("issuer").asText("");
    if (!same(claimed, configured == null ? issuer.toString() : configured)) {
      throw new IOException(
          "the authorization server at "
              + issuer
              + " claims to be another issuer, \""
              + Visible.shortened(claimed, 150)
              + (configured == null
                  ? "\"; if you trust it, set oauth.issuer to that"
                  : "\", than oauth.issuer names"));
    }
    if (configured == null
        && !texts(metadata.path("code_challenge_methods_supported")).contains("S256")) {
      throw new IOException(
          "the authorization server does not declare PKCE with S256; if it supports that, set oauth.issuer to \""
              + Visible.shortened(claimed, 150)
              + "\"");
    }
    List<String> scopes = challenge.scopes();
    return new AuthorizationServer(
        server,
        resource,
        claimed,
        metadata,
        scopes.isEmpty() ? texts(described.path("scopes_supported")) : scopes);
  }

  URI endpoint(String name) throws IOException {
    return OAuthHttpClient.checked(metadata.path(name + "_endpoint").textValue(), server);
  }

  RegisteredClient client(String id, @Nullable String secret, boolean basic) throws IOException {
    return new RegisteredClient(issuer, endpoint("token"), resource, id, secret, basic);
  }

  boolean supports(String list, String value) {
    return texts(metadata.path(list + "_supported")).contains(value);
  }

  private static boolean same(String issuer, @Nullable String other) {
    return other != null && issuer.replaceFirst("/$", "").equals(other.replaceFirst("/$", ""));
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static String origin(URI url) {
    return Origin.of(url).toString();
  }

  private static String path(URI url) {
    return url.getRawPath().replaceFirst("/$", "");
  }
}
