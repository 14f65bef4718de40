package dev.toolgate.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.admin.Policies;
import dev.toolgate.access.admin.Registry;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Permission;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.Section;
import dev.toolgate.console.view.Item;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Call;
import dev.toolgate.policy.Decision;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.tool.ToolSpec;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Policies, and the box that tries a call against one. */
@SignedIn
@Controller(consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class PolicyPages {
  private final Pages pages;
  private final Policies policies;
  private final Settings settings;

  PolicyPages(Pages pages, Policies policies, Settings settings) {
    this.pages = pages;
    this.policies = policies;
    this.settings = settings;
  }

  @Get("/policies")
  HttpResponse<String> page(Actor actor) {
    List<ObjectNode> all = policies.list(actor);
    Map<String, String> texts = new HashMap<>();
    if (actor.can(Permission.POLICIES_MANAGE)) {
      Item.all(all).forEach(policy -> texts.put(policy.name(), text(policy.name())));
    }
    return pages
        .of("policy/list")
        .with("policies", Item.all(all))
        .with("texts", texts)
        .showTo(actor);
  }

  @Get("/forms/policy")
  HttpResponse<String> form(Actor actor, @QueryValue @Nullable String name) {
    actor.require(Permission.POLICIES_MANAGE);
    Item item = Item.named(name, known -> policies.get(actor, known));
    return pages
        .of("policy/form")
        .with("name", item.name())
        .with("text", name == null ? null : text(name))
        .show();
  }

  @Post("/forms/policy")
  HttpResponse<?> save(Actor actor, @Body @Nullable String body) {
    actor.require(Permission.POLICIES_MANAGE);
    Form form = Form.of(body);
    policies.put(
        actor,
        form.name(settings.current().policies().keySet()),
        EntryText.read(form.exact("entry")));
    return HttpResponse.noContent();
  }

  /** Only for those who manage policies, since a verdict tells which paths a policy hides. */
  @Post("/forms/trial")
  HttpResponse<String> trial(Actor actor, @Body @Nullable String body) {
    actor.require(Permission.POLICIES_MANAGE);
    Form form = Form.of(body);
    PolicyConfig policy = settings.current().policies().get(form.text("policy"));
    if (policy == null) {
      throw Registry.unknown(form.text("policy"));
    }
    Decision decision = policy.policy().decide(call(form));
    return pages
        .of("policy/verdict")
        .with("decision", decision)
        .with("facts", new Item(decision.inspection().facts().toJson()))
        .show();
  }

  // As for a remote server, so that the box tells nothing about the gateway's disk.
  private static Call call(Form form) {
    ToolSpec spec =
        switch (form.text("action")) {
          case "read" -> ToolSpec.of(ToolKind.READ, Map.of("value", Role.READ));
          case "write" -> ToolSpec.of(ToolKind.EDIT, Map.of("value", Role.WRITE));
          default -> ToolSpec.of(ToolKind.SHELL, Map.of("value", Role.COMMAND));
        };
    ObjectNode arguments = Json.object().put("value", form.exact("value"));
    return new Call(
        "mcp__console__trial",
        "trial",
        spec,
        arguments,
        null,
        /* local= */ false,
        /* confined= */ true);
  }

  private String text(String name) {
    return EntryText.of(settings.current().publicEntry(Section.POLICIES, name));
  }
}
