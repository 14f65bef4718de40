package dev.toolgate.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Rights;
import dev.toolgate.access.admin.Groups;
import dev.toolgate.access.admin.Registry;
import dev.toolgate.access.admin.RoleView;
import dev.toolgate.access.admin.Roles;
import dev.toolgate.access.admin.UserView;
import dev.toolgate.access.admin.Users;
import dev.toolgate.access.credential.Links;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Permission;
import dev.toolgate.json.Json;
import dev.toolgate.settings.Settings;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Users, groups and roles. */
@SignedIn
@Controller(consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class PeoplePages {
  private final Pages pages;
  private final EntryForms forms;
  private final Users users;
  private final Groups groups;
  private final Roles roles;
  private final Settings settings;

  PeoplePages(
      Pages pages, EntryForms forms, Users users, Groups groups, Roles roles, Settings settings) {
    this.pages = pages;
    this.forms = forms;
    this.users = users;
    this.groups = groups;
    this.roles = roles;
    this.settings = settings;
  }

  @Get("/people")
  HttpResponse<String> page(Actor actor) {
    return pages
        .of("people/list")
        .with("users", users.list(actor))
        .with("groups", groups.list(actor))
        .with("roles", roles.list(actor))
        .showTo(actor);
  }

  @Get("/forms/user")
  HttpResponse<String> userForm(Actor actor, @QueryValue @Nullable String name) {
    List<String> givable =
        roles.list(actor).stream()
            .map(RoleView::name)
            .filter(
                role ->
                    role.equals(Rights.OWNER)
                        ? actor.isOwner()
                        : !role.equals(Rights.ADMIN) || actor.isAdmin())
            .toList();
    return pages
        .of("people/user")
        .with("editing", forms.open(actor, users, name))
        .with("roles", givable)
        .with("policies", new Rights(settings.current()).choices(actor))
        .show();
  }

  @Post("/forms/user")
  HttpResponse<?> saveUser(Actor actor, @Body @Nullable String body) {
    actor.require(Permission.USERS_MANAGE);
    Form form = Form.of(body);
    ObjectNode entry =
        form.withLists(form.entry("role", "email"), "policies")
            .put("disabled", form.has("disabled"));
    return forms.save(
        actor,
        users,
        form,
        (name, expected) -> {
          users.put(actor, name, entry, expected);
          return form.has("etag") ? HttpResponse.noContent() : link(actor, name);
        });
  }

  @Post("/people/{name}/link")
  HttpResponse<String> link(Actor actor, String name) {
    Links.Issued link = users.link(actor, name);
    return pages
        .of("ui/secret")
        .with("title", "A link for " + name)
        .with(
            "about",
            "Send it to them privately. Whoever opens it sets how "
                + name
                + " signs in. It works once.")
        .with("secret", link.url().toString())
        .with("until", link.expiresAt())
        .show();
  }

  @Get("/forms/group")
  HttpResponse<String> groupForm(Actor actor, @QueryValue @Nullable String name) {
    return pages
        .of("people/group")
        .with("users", users.list(actor).stream().map(UserView::name).toList())
        .with("editing", forms.open(actor, groups, name))
        .with("servers", List.copyOf(settings.current().servers().keySet()))
        .show();
  }

  @Post("/forms/group")
  HttpResponse<?> saveGroup(Actor actor, @Body @Nullable String body) {
    return save(actor, groups, Form.of(body), "members", "servers");
  }

  @Get("/forms/role")
  HttpResponse<String> roleForm(Actor actor, @QueryValue @Nullable String name) {
    actor.require(Permission.USERS_MANAGE);
    return pages
        .of("people/role")
        .with("editing", forms.open(actor, roles, name))
        .with(
            "permissions",
            Stream.of(Permission.values()).filter(actor::can).map(Permission::toString).toList())
        .show();
  }

  @Post("/forms/role")
  HttpResponse<?> saveRole(Actor actor, @Body @Nullable String body) {
    return save(actor, roles, Form.of(body), "permissions");
  }

  private HttpResponse<?> save(Actor actor, Registry<?> registry, Form form, String... lists) {
    actor.require(Permission.USERS_MANAGE);
    return forms.save(
        actor,
        registry,
        form,
        (name, expected) -> {
          registry.put(actor, name, form.withLists(Json.object(), lists), expected);
          return HttpResponse.noContent();
        });
  }
}
