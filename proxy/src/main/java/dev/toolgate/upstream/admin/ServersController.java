package dev.toolgate.upstream.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Put;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The API's routes for servers. */
@Controller("/api/v1")
@Consumes(MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class ServersController {
  private final Servers servers;

  ServersController(Servers servers) {
    this.servers = servers;
  }

  @Get("/servers")
  HttpResponse<byte[]> list(
      Actor actor, @QueryValue @Nullable String limit, @QueryValue @Nullable String cursor) {
    return Bodies.ok(
        Page.of(servers.list(actor), limit, cursor).toJson(server -> item(actor, server)));
  }

  @Get("/servers/{name}")
  HttpResponse<byte[]> get(Actor actor, String name) {
    ServerView server = servers.get(actor, name);
    return Bodies.ok(item(actor, server).set("tools", server.toolsToJson()));
  }

  private ObjectNode item(Actor actor, ServerView server) {
    ObjectNode item = server.toJson();
    ArrayNode changes = item.putArray("changes");
    if (server.withheld() > 0) {
      servers.changes(actor, server.name()).forEach(change -> changes.add(change.toJson()));
    }
    return item;
  }

  @Put("/servers/{name}")
  HttpResponse<byte[]> put(Actor actor, String name, @Body @Nullable String body) {
    return Bodies.ok(item(actor, servers.put(actor, name, Bodies.object(body))));
  }

  @Delete("/servers/{name}")
  HttpResponse<?> remove(Actor actor, String name) {
    servers.remove(actor, name);
    return HttpResponse.noContent();
  }

  @Post("/servers/{name}/accept-tools")
  HttpResponse<byte[]> acceptTools(Actor actor, String name, @Body @Nullable String body) {
    JsonNode tools = Bodies.object(body, "tools").get("tools");
    if (tools != null && !(tools.isObject() && tools.valueStream().allMatch(JsonNode::isTextual))) {
      throw Problem.invalid("tools: expected an object that gives each tool's digest.");
    }
    Map<String, String> seen =
        tools == null
            ? null
            : tools
                .propertyStream()
                .collect(Collectors.toMap(Map.Entry::getKey, tool -> tool.getValue().asText()));
    return Bodies.ok(
        Json.object().set("accepted", Json.array(servers.acceptTools(actor, name, seen))));
  }

  @Post("/servers/{name}/sign-in")
  HttpResponse<byte[]> signIn(Actor actor, String name) {
    return Bodies.ok(Json.object().put("url", servers.signIn(actor, name).toString()));
  }

  /** This is {@link SignIns#CALLBACK}. The admin's browser goes on to the console. */
  @Get("/server-sign-in")
  HttpResponse<?> signedIn(Actor actor, HttpRequest<?> request) {
    String name = servers.finishSignIn(actor, request.getParameters()::get);
    return HttpResponse.seeOther(URI.create("/servers/" + URLEncoder.encode(name, UTF_8)));
  }
}
