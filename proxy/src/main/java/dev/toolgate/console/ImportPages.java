package dev.toolgate.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Permission;
import dev.toolgate.config.client.Import;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.upstream.admin.Servers;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the servers of a client's pasted configuration. */
@SignedIn
@Controller(value = "/forms/import", consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class ImportPages {
  private final Pages pages;
  private final Servers servers;
  private final Settings settings;

  ImportPages(Pages pages, Servers servers, Settings settings) {
    this.pages = pages;
    this.servers = servers;
    this.settings = settings;
  }

  @Get
  HttpResponse<String> form(Actor actor) {
    actor.require(Permission.SERVERS_MANAGE);
    return pages.of("server/paste").show();
  }

  /** A server that cannot be added costs only itself, and none replaces one that is there. */
  @Post
  HttpResponse<String> add(Actor actor, @Body @Nullable String body) {
    actor.require(Permission.SERVERS_MANAGE);
    Import pasted = Import.ofText(Form.of(body).text("text"), settings.current().publicUrl());
    Map<String, ObjectNode> entries = pasted.entries();
    List<String> notes = new ArrayList<>(pasted.notes());
    List<String> added = new ArrayList<>();
    entries.forEach(
        (name, entry) -> {
          try {
            added.add(servers.put(actor, name, entry, Precondition.ABSENT).name());
          } catch (Problem e) {
            notes.add(name + ": not added. " + e.detail());
          } catch (ConfigException e) {
            notes.add(name + ": not added. " + e.problem());
          }
        });
    return pages.of("server/imported").with("added", added).with("notes", notes).show();
  }
}
