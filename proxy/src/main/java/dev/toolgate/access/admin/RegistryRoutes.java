package dev.toolgate.access.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.credential.Links;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import dev.toolgate.json.Json;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Put;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import org.jspecify.annotations.Nullable;

/** The four routes that every {@link Registry} has, and each one's controller. */
@ExecuteOn(TaskExecutors.BLOCKING)
abstract class RegistryRoutes {
  private static final String ANY = "*/*";

  private final Registry registry;

  RegistryRoutes(Registry registry) {
    this.registry = registry;
  }

  @Get
  HttpResponse<byte[]> list(
      Actor actor, @QueryValue @Nullable String limit, @QueryValue @Nullable String cursor) {
    return Bodies.ok(Page.of(registry.list(actor), limit, cursor).toJson(item -> item));
  }

  @Get("/{name}")
  HttpResponse<byte[]> show(Actor actor, @PathVariable String name) {
    return Bodies.ok(registry.get(actor, name));
  }

  @Put(value = "/{name}", consumes = ANY)
  HttpResponse<byte[]> put(Actor actor, @PathVariable String name, @Body byte[] body) {
    return Bodies.ok(registry.put(actor, name, Bodies.object(body)));
  }

  @Delete(value = "/{name}", consumes = ANY)
  HttpResponse<byte[]> delete(Actor actor, @PathVariable String name) {
    registry.delete(actor, name);
    return HttpResponse.noContent();
  }

  static HttpResponse<byte[]> token(String token) {
    return Bodies.ok(Json.object().put("token", token));
  }

  @Controller("/api/v1/users")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfUsers extends RegistryRoutes {
    private final Users users;

    OfUsers(Users users) {
      super(users);
      this.users = users;
    }

    @Post(value = "/{name}/link", consumes = ANY)
    HttpResponse<byte[]> link(Actor actor, @PathVariable String name) {
      Links.Issued link = users.link(actor, name);
      ObjectNode json = Json.object().put("url", link.url().toString());
      return Bodies.ok(json.put("expiresAt", link.expiresAt().toString()));
    }

    @Post(value = "/{name}/token", consumes = ANY)
    HttpResponse<byte[]> newToken(Actor actor, @PathVariable String name) {
      return token(users.newToken(actor, name));
    }
  }

  @Controller("/api/v1/connections")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfConnections extends RegistryRoutes {
    private final ConnectionRegistry connections;

    OfConnections(ConnectionRegistry connections) {
      super(connections);
      this.connections = connections;
    }

    @Post(value = "/{name}/token", consumes = ANY)
    HttpResponse<byte[]> newToken(Actor actor, @PathVariable String name) {
      return token(connections.newToken(actor, name));
    }
  }

  @Controller("/api/v1/groups")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfGroups extends RegistryRoutes {
    OfGroups(Groups groups) {
      super(groups);
    }
  }

  @Controller("/api/v1/roles")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfRoles extends RegistryRoutes {
    OfRoles(Roles roles) {
      super(roles);
    }
  }

  @Controller("/api/v1/policies")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfPolicies extends RegistryRoutes {
    OfPolicies(Policies policies) {
      super(policies);
    }
  }
}
