package dev.toolgate.access.admin;

import dev.toolgate.access.credential.NewToken;
import dev.toolgate.actor.Actor;
import dev.toolgate.api.Bodies;
import dev.toolgate.api.Page;
import io.micronaut.http.HttpHeaders;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The four routes that every {@link Registry} has, and the controllers of this package's own. */
@ExecuteOn(TaskExecutors.BLOCKING)
public abstract class RegistryRoutes<T extends Listed> {
  private static final String ANY = "*/*";

  private final Registry<T> registry;

  protected RegistryRoutes(Registry<T> registry) {
    this.registry = registry;
  }

  /** An item as the API gives it, in a list or alone. */
  protected Record reply(Actor actor, T item, boolean alone) {
    return (Record) item;
  }

  @Get
  public HttpResponse<byte[]> list(
      Actor actor, @QueryValue @Nullable String limit, @QueryValue @Nullable String cursor) {
    Page<T> page = Page.of(registry.list(actor), limit, cursor);
    return Bodies.ok(
        new Page<>(
            page.items().stream().map(item -> reply(actor, item, false)).toList(), page.next()));
  }

  @Get("/{name}")
  public HttpResponse<byte[]> show(Actor actor, @PathVariable String name) {
    return tagged(actor, registry.get(actor, name));
  }

  @Put(value = "/{name}", consumes = ANY)
  public HttpResponse<byte[]> put(
      Actor actor, @PathVariable String name, HttpHeaders headers, @Body byte[] body) {
    return tagged(actor, registry.put(actor, name, Bodies.object(body), expected(headers)));
  }

  @Delete(value = "/{name}", consumes = ANY)
  public HttpResponse<byte[]> delete(Actor actor, @PathVariable String name, HttpHeaders headers) {
    registry.delete(actor, name, expected(headers));
    return HttpResponse.noContent();
  }

  private HttpResponse<byte[]> tagged(Actor actor, T item) {
    return Bodies.ok(reply(actor, item, true)).header(HttpHeaders.ETAG, item.etag());
  }

  private static Precondition expected(HttpHeaders headers) {
    List<String> tags = headers.getAll(HttpHeaders.IF_MATCH);
    return tags.isEmpty() ? Precondition.NONE : Precondition.ifMatch(String.join(",", tags));
  }

  @Controller("/api/v1/users")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfUsers extends RegistryRoutes<UserView> {
    private final Users users;

    OfUsers(Users users) {
      super(users);
      this.users = users;
    }

    @Post(value = "/{name}/link", consumes = ANY)
    HttpResponse<byte[]> link(Actor actor, @PathVariable String name) {
      return Bodies.ok(users.link(actor, name));
    }

    @Post(value = "/{name}/token", consumes = ANY)
    HttpResponse<byte[]> newToken(Actor actor, @PathVariable String name) {
      return Bodies.ok(new NewToken(users.newToken(actor, name)));
    }
  }

  @Controller("/api/v1/connections")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfConnections extends RegistryRoutes<ConnectionView> {
    private final ConnectionRegistry connections;

    OfConnections(ConnectionRegistry connections) {
      super(connections);
      this.connections = connections;
    }

    @Post(value = "/{name}/token", consumes = ANY)
    HttpResponse<byte[]> newToken(Actor actor, @PathVariable String name) {
      return Bodies.ok(new NewToken(connections.newToken(actor, name)));
    }
  }

  @Controller("/api/v1/groups")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfGroups extends RegistryRoutes<GroupView> {
    OfGroups(Groups groups) {
      super(groups);
    }
  }

  @Controller("/api/v1/roles")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfRoles extends RegistryRoutes<RoleView> {
    OfRoles(Roles roles) {
      super(roles);
    }
  }

  @Controller("/api/v1/policies")
  @ExecuteOn(TaskExecutors.BLOCKING)
  static final class OfPolicies extends RegistryRoutes<PolicyView> {
    OfPolicies(Policies policies) {
      super(policies);
    }
  }
}
