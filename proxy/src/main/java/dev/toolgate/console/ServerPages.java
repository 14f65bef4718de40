package dev.toolgate.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Permission;
import dev.toolgate.console.view.Text;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.upstream.admin.ServerView;
import dev.toolgate.upstream.admin.Servers;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Servers, their tools, and the definitions that wait to be accepted. */
@SignedIn
@Controller(consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class ServerPages {
  private final Pages pages;
  private final Servers servers;
  private final Settings settings;

  ServerPages(Pages pages, Servers servers, Settings settings) {
    this.pages = pages;
    this.servers = servers;
    this.settings = settings;
  }

  @Get("/servers")
  HttpResponse<String> list(Actor actor) {
    return pages.of("server/list").with("servers", servers.list(actor)).showTo(actor);
  }

  @Get("/servers/{name}")
  HttpResponse<String> page(Actor actor, String name) {
    ServerView server = servers.get(actor, name);
    return pages
        .of("server/page")
        .with("server", server)
        .with("text", EntryText.of(server.entry()))
        .with("changes", servers.changes(actor, name))
        .showTo(actor);
  }

  /** Accepts the definitions that the page showed, and none that came since. */
  @Post("/servers/{name}/accept")
  HttpResponse<?> accept(Actor actor, String name, @Body @Nullable String body) {
    Form form = Form.of(body);
    Map<String, String> seen = new HashMap<>();
    for (int i = 0; form.has("digest" + i); i++) {
      seen.put(form.exact("tool" + i), form.text("digest" + i));
    }
    servers.acceptTools(actor, name, seen);
    return HttpResponse.noContent();
  }

  @Get("/forms/server")
  HttpResponse<String> form(Actor actor, @QueryValue @Nullable String name) {
    actor.require(Permission.SERVERS_MANAGE);
    return name == null
        ? pages.of("server/add").showTo(actor)
        : pages
            .of("server/edit")
            .with("name", name)
            .with("text", EntryText.of(servers.get(actor, name).entry()))
            .show();
  }

  @Post("/forms/server")
  HttpResponse<byte[]> save(Actor actor, @Body @Nullable String body) {
    actor.require(Permission.SERVERS_MANAGE);
    Form form = Form.of(body);
    String name = form.name(settings.current().servers().keySet());
    ObjectNode entry = EntryText.read(form.exact("entry")).setAll(form.entry("command", "url"));
    if (form.has("args")) {
      entry.set("args", Json.array(form.lines("args")));
    }
    addPairs(entry, "env", form.lines("env"), "=");
    addPairs(entry, "headers", form.lines("headers"), ":");
    servers.put(actor, name, entry);
    return Pages.goTo("/servers/" + Text.inUrl(name));
  }

  private static void addPairs(ObjectNode entry, String key, List<String> lines, String separator) {
    for (String line : lines) {
      String[] pair = line.split(separator, 2);
      if (pair.length < 2) {
        throw Problem.invalid(key + ": expected NAME" + separator + "value on each line.");
      }
      entry.withObjectProperty(key).put(pair[0].strip(), pair[1].strip());
    }
  }
}
