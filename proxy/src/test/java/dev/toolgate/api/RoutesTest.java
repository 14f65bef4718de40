package dev.toolgate.api;

import static dev.toolgate.access.Office.GATEWAY;
import static dev.toolgate.access.Office.bean;
import static dev.toolgate.access.Office.ok;
import static dev.toolgate.access.Office.user;
import static dev.toolgate.testing.TestGateway.cookie;
import static dev.toolgate.testing.TestGateway.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.toolgate.access.ConsoleSessions;
import dev.toolgate.json.Json;
import dev.toolgate.policy.tool.ClientProfile;
import dev.toolgate.testing.Http;
import dev.toolgate.testing.TestClient;
import io.micronaut.web.router.Router;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Walks every route of the API as everybody, against what {@code openapi.yaml} says that it needs.
 */
class RoutesTest {
  private record Operation(String method, String path, String needs, boolean hasBody) {
    // No such thing exists, and no such entry is valid, so a permitted request changes nothing.
    Http.Response send(String... headers) {
      String body = method.equals("PUT") ? "{\"nonsense\": 1}" : hasBody ? "{}" : null;
      String url = GATEWAY.url() + "/api/v1" + path.replaceAll("\\{\\w+}", "nothing");
      return Http.send(
          method,
          url,
          body,
          Stream.concat(Stream.of("Content-Type", "application/json"), Stream.of(headers))
              .toArray(String[]::new));
    }
  }

  private final JsonNode description = ok("GET", "/openapi.json", null, "dev");

  private List<Operation> operations() {
    List<Operation> all = new ArrayList<>();
    for (var path : description.get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        // A path with a server of its own is outside the API.
        if (!method.getKey().equals("parameters") && !path.getValue().has("servers")) {
          all.add(
              new Operation(
                  method.getKey().toUpperCase(Locale.ROOT),
                  path.getKey(),
                  method.getValue().get("x-needs").asText(),
                  method.getValue().at("/requestBody/required").asBoolean()));
        }
      }
    }
    return all;
  }

  @Test
  void theDescriptionHasExactlyTheRoutes() {
    Stream<String> served =
        bean(Router.class)
            .uriRoutes()
            .map(route -> route.getHttpMethodName() + " " + route.getUriMatchTemplate())
            .filter(route -> route.contains(" /api/v1/") && !route.startsWith("HEAD"));
    assertThat(operations().stream().map(each -> each.method + " /api/v1" + each.path))
        .containsExactlyInAnyOrderElementsOf(served.distinct().toList());
    assertThat(description.findValuesAsText("$ref"))
        .allMatch(ref -> description.at(ref.substring(1)).isObject());
  }

  @Test
  void eachOperationHasItsOwnId() {
    assertThat(description.findValuesAsText("operationId"))
        .doesNotHaveDuplicates()
        .hasSameSizeAs(description.findValues("x-needs"));
  }

  @Test
  void repliesHaveTheDescribedKeysAndTypes() {
    ok(
        "PUT",
        "/servers/personal",
        "{\"command\": \"true\", \"env\": {\"KEY\": \"{{secret.key}}\"}, \"disabled\": true}",
        "boss");
    String policy =
        "{'escalation': {'demoteAfterFailures': 1}, 'approval': {'secondFactor': 'optional'}}";
    ok("PUT", "/policies/described", policy, "boss");
    ok(
        "PUT",
        "/connections/described",
        "{'policy': 'described', 'token': '" + token("described") + "'}",
        "boss");
    await().until(() -> ok("GET", "/servers/up", null, "boss").path("toolCount").asInt() > 0);
    TestClient client = GATEWAY.client("described");
    for (int i = 0; i < 3; i++) {
      GATEWAY.approve(client.pending("mcp__up__run", "{\"command\": \"make step " + i + "\"}"));
    }
    ok(
        "POST",
        "/approvals/" + client.pending("mcp__up__echo", "{}") + "/approve",
        "{'remember': 'always'}",
        "boss");
    ok(
        "POST",
        "/approvals/" + client.pending("mcp__up__echo", "{\"a\": 1}") + "/deny",
        "{}",
        "boss");

    // The description leaves room for further keys; here each must be named.
    ObjectNode strict = description.deepCopy();
    strict.withObject("/components/schemas").properties().stream()
        .filter(
            schema ->
                schema.getValue().has("properties")
                    && !schema.getValue().has("additionalProperties"))
        .forEach(schema -> ((ObjectNode) schema.getValue()).put("additionalProperties", false));
    SchemaRegistry validator =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    assertThat(operations())
        .filteredOn(
            each ->
                each.method.equals("GET")
                    && !each.path.matches(".*(\\{|export|sign-in|enrolment).*"))
        .allSatisfy(
            operation -> {
              ObjectNode schema =
                  strict
                      .get("paths")
                      .get(operation.path)
                      .at("/get/responses/200/content/application~1json/schema")
                      .deepCopy();
              schema.putObject("$defs").setAll(strict.withObject("/components/schemas"));
              JsonNode reply = ok("GET", operation.path, null, "boss");
              assertThat(reply.at("/items/0").isObject())
                  .as(operation.path)
                  .isEqualTo(reply.has("items"));
              assertThat(
                      validator
                          .getSchema(Json.text(schema).replace("#/components/schemas/", "#/$defs/"))
                          .validate(reply))
                  .isEmpty();
            });
  }

  @Test
  void noRouteTakesAConnectionsTokenOrNone() {
    assertThat(operations())
        .allSatisfy(
            operation -> {
              assertThat(operation.send().status()).isEqualTo(401);
              assertThat(operation.send("Authorization", "Bearer " + token("laptop")).status())
                  .isEqualTo(401);
            });
  }

  @Test
  void noRouteTakesACookieAlone() {
    String cookie = cookie(bean(ConsoleSessions.class).open(user("owner")));
    assertThat(operations())
        .filteredOn(operation -> !operation.needs.equals("link"))
        .allSatisfy(
            operation -> assertThat(operation.send("Cookie", cookie).text()).contains("CSRF"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "owner",
        "admin",
        "member",
        "guest",
        "approvals.decide",
        "audit.read",
        "servers.manage",
        "policies.manage",
        "users.manage"
      })
  void eachRoleGetsPastExactlyWhatItMay(String role) {
    if (role.contains(".")) {
      ok("PUT", "/roles/" + role, "{'permissions': ['" + role + "']}", "boss");
    }
    String[] session = GATEWAY.signedIn(user(role));
    boolean admin = role.equals("owner") || role.equals("admin");
    assertThat(operations())
        .allSatisfy(
            operation -> {
              Http.Response response = operation.send(session);
              var status = assertThat(response.status()).as(response.text());
              switch (operation.needs) {
                case "link" -> status.isEqualTo(401);
                case "factor" -> status.isIn(403, 422);
                default -> {
                  if (admin || operation.needs.equals("user") || operation.needs.equals(role)) {
                    // A server's sign-in also needs the state that beginning it gave.
                    if (operation.path.equals("/server-sign-in")) {
                      assertThat(response.text()).contains("Begin again");
                    } else {
                      status.isIn(200, 204, 404, 422);
                    }
                  } else {
                    status.isEqualTo(403);
                  }
                }
              }
            });
  }

  @Test
  void theHooksOfEveryClientAreDescribed() {
    JsonNode hooks = description.get("paths").get("/client/{client}");
    List<String> clients =
        hooks.at("/parameters/0/schema/enum").valueStream().map(JsonNode::asText).toList();
    assertThat(clients)
        .isEqualTo(ClientProfile.names())
        .allSatisfy(
            client -> {
              String url = GATEWAY.url() + hooks.at("/servers/0/url").asText() + "client/" + client;
              assertThat(Http.send("POST", url, "{}").status()).isEqualTo(401);
              assertThat(
                      Http.send("POST", url, "{}", "Authorization", "Bearer " + token("laptop"))
                          .status())
                  .isEqualTo(200);
            });
  }
}
