package dev.toolgate.access.oauth;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Issuer;
import dev.toolgate.api.Bodies;
import dev.toolgate.json.Json;
import dev.toolgate.policy.model.ToolKind;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.List;
import java.util.stream.Stream;

/** How a client finds out where and how to sign in: RFC 9728 and RFC 8414. */
@Controller
final class MetadataRoutes {
  private final Issuer issuer;

  MetadataRoutes(Issuer issuer) {
    this.issuer = issuer;
  }

  @Get(uris = {Issuer.RESOURCE_METADATA, Issuer.RESOURCE_METADATA + Issuer.MCP})
  HttpResponse<byte[]> resource(HttpRequest<?> request) {
    // RFC 9728 has the resource be the address that the metadata's own was derived from.
    String path = request.getPath().endsWith(Issuer.MCP) ? Issuer.MCP : "";
    ObjectNode json =
        Json.object()
            .put("resource", issuer.origin(request.getHeaders().get("Host")) + path)
            .put("resource_name", "Toolgate");
    json.set("authorization_servers", list(issuer.id()));
    json.set("bearer_methods_supported", list("header"));
    return Bodies.ok(json.set("scopes_supported", scopes()));
  }

  @Get("/.well-known/oauth-authorization-server")
  HttpResponse<byte[]> server() {
    String id = issuer.id();
    ObjectNode json =
        Json.object()
            .put("issuer", id)
            .put("authorization_endpoint", id + Consents.PATH)
            .put("token_endpoint", id + OAuthRoutes.TOKEN)
            .put("registration_endpoint", id + OAuthRoutes.REGISTER)
            .put("revocation_endpoint", id + OAuthRoutes.REVOKE)
            .put("authorization_response_iss_parameter_supported", true)
            .put("client_id_metadata_document_supported", true);
    json.set("response_types_supported", list("code"));
    json.set("response_modes_supported", list("query"));
    json.set("grant_types_supported", Json.array(Registrations.GRANT_TYPES));
    json.set("code_challenge_methods_supported", list("S256"));
    json.set("token_endpoint_auth_methods_supported", Json.array(Registrations.AUTH_METHODS));
    json.set("revocation_endpoint_auth_methods_supported", Json.array(Registrations.AUTH_METHODS));
    return Bodies.ok(json.set("scopes_supported", scopes()));
  }

  private static ArrayNode scopes() {
    return Json.array(Stream.of(ToolKind.values()).map(ToolKind::toString).toList());
  }

  private static ArrayNode list(String only) {
    return Json.array(List.of(only));
  }
}
