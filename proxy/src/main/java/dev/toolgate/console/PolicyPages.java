package dev.toolgate.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolgate.access.People;
import dev.toolgate.access.admin.Policies;
import dev.toolgate.access.admin.PolicyView;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.access.admin.Registry;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.ConnectionConfig;
import dev.toolgate.config.Permission;
import dev.toolgate.config.PolicyConfig;
import dev.toolgate.config.Section;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.console.view.PolicyHelp;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.BadJson;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Circumstances;
import dev.toolgate.policy.text.Words;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.text.Visible;
import dev.toolgate.trial.Trial;
import dev.toolgate.trial.Trials;
import dev.toolgate.tuning.ReplayReport;
import dev.toolgate.tuning.Suggester;
import dev.toolgate.tuning.Suggestion;
import dev.toolgate.tuning.Tuning;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Policies, and the box that tries a call against one. */
@SignedIn
@Controller(consumes = MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class PolicyPages {
  private final Pages pages;
  private final EntryForms forms;
  private final Policies policies;
  private final Settings settings;
  private final People people;
  private final Upstreams upstreams;
  private final Clock clock;
  private final Tuning tuning;

  PolicyPages(
      Pages pages,
      EntryForms forms,
      Policies policies,
      Settings settings,
      People people,
      Upstreams upstreams,
      Clock clock,
      Tuning tuning) {
    this.clock = clock;
    this.tuning = tuning;
    this.people = people;
    this.upstreams = upstreams;
    this.pages = pages;
    this.forms = forms;
    this.policies = policies;
    this.settings = settings;
  }

  @Get("/policies")
  HttpResponse<String> page(Actor actor) {
    List<PolicyView> all = policies.list(actor);
    Map<String, String> texts = new HashMap<>();
    if (actor.can(Permission.POLICIES_MANAGE)) {
      Config config = settings.current();
      all.forEach(
          policy ->
              texts.put(policy.name(), EntryForms.text(config, Section.POLICIES, policy.name())));
    }
    return pages
        .of("policy/list")
        .with("policies", all)
        .with("texts", texts)
        .with("callers", callers())
        .with("builtIn", Trials.builtInTools())
        .with("tools", trials(actor).tools().stream().map(Tool::fullName).toList())
        .showTo(actor);
  }

  @Get("/forms/policy")
  HttpResponse<String> form(Actor actor, @QueryValue @Nullable String name) {
    actor.require(Permission.POLICIES_MANAGE);
    return pages
        .of("policy/form")
        .with("editing", forms.open(actor, policies, name))
        .with("help", PolicyHelp.BUNDLED)
        .with("replays", Tuning.openTo(actor))
        .show();
  }

  @Post("/forms/policy")
  HttpResponse<?> save(Actor actor, @Body @Nullable String body) {
    actor.require(Permission.POLICIES_MANAGE);
    Form form = Form.of(body);
    return forms.save(
        actor,
        policies,
        form,
        (name, expected) -> {
          // The person sees what the edit would have changed, and then saves that same text again.
          if (Tuning.openTo(actor)
              && form.has("etag")
              && !form.text("replayed").equals(digest(form))) {
            ReplayReport report = replay(actor, form, expected);
            if (!report.groups().isEmpty()) {
              return show(report, form);
            }
          }
          policies.put(actor, name, EntryForms.entry(form), EntryForms.typed(form), expected);
          return HttpResponse.noContent();
        });
  }

  @Post("/forms/replay")
  HttpResponse<?> preview(Actor actor, @Body @Nullable String body) {
    Tuning.require(actor);
    Form form = Form.of(body);
    return forms.save(
        actor,
        policies,
        form,
        (name, expected) -> show(replay(actor, form, Precondition.NONE), form));
  }

  private ReplayReport replay(Actor actor, Form form, Precondition expected) {
    Config config = settings.current();
    String name = form.text("name");
    expected.check(
        name,
        config.entry(Section.POLICIES, name) == null
            ? null
            : settings.etag(config, Section.POLICIES, name));
    return tuning.replay(actor, name, EntryForms.entry(form));
  }

  private HttpResponse<?> show(ReplayReport report, Form form) {
    return pages
        .of("policy/replay")
        .with("report", report)
        .with("digest", digest(form))
        .show()
        .header("HX-Retarget", "#replay")
        .header("HX-Reswap", "innerHTML show:bottom");
  }

  private static String digest(Form form) {
    return Hashes.sha256Hex(EntryForms.typed(form));
  }

  @Get("/suggestions")
  HttpResponse<String> suggestions(Actor actor) {
    List<Suggestion> all = tuning.suggestions(actor, Suggester.MONTH);
    Map<String, String> obstacles = new HashMap<>();
    all.forEach(
        each ->
            tuning
                .obstacle(actor, each.policy())
                .ifPresent(why -> obstacles.put(each.policy(), why)));
    Config config = settings.current();
    return pages
        .of("policy/suggestions")
        .with("suggestions", all)
        .with("obstacles", obstacles)
        .with(
            "inFile",
            all.stream()
                .map(Suggestion::policy)
                .filter(name -> config.inFile(Section.POLICIES, name))
                .collect(Collectors.toSet()))
        .showTo(actor);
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
    String chosen = form.text("connection");
    ConnectionConfig connection = settings.current().connections().get(chosen);
    if (connection == null && !chosen.isEmpty()) {
      throw Registry.unknown(chosen);
    }
    Trials trials =
        trials(actor)
            .under(
                people
                    .rights()
                    .circumstances(
                        connection == null ? null : connection.user(),
                        connection == null ? null : chosen,
                        clock.instant()));
    String action = form.text("action");
    Optional<Trials.Operation> operation = Words.find(Trials.Operation.class, action);
    if (operation.isEmpty()
        && !action.startsWith(ToolName.BUILT_IN_PREFIX)
        && trials.tools().stream().noneMatch(tool -> tool.fullName().equals(action))) {
      throw Problem.notFound(
          "No server that you may use offers " + Visible.shortened(action, 200) + " now.");
    }
    Trial trial =
        operation.isPresent()
            ? trials.operation(
                policy.policy(), operation.get(), TextNode.valueOf(form.exact("value")), null)
            : trials.tool(policy.policy(), action, arguments(form), null);
    return pages.of("policy/verdict").with("trial", trial).show();
  }

  /**
   * The connections as which a call can be tried; none unless a policy has rules, which alone may
   * ask who calls.
   */
  private List<String> callers() {
    Config config = settings.current();
    return config.policies().values().stream()
            .allMatch(each -> each.policy().spec().rules().isEmpty())
        ? List.of()
        : config.connections().keySet().stream().sorted().toList();
  }

  /** Only the person's own servers, since a verdict tells something of a server's disk. */
  private Trials trials(Actor actor) {
    Predicate<ServerConfig> reached = server -> people.reaches(actor.name(), server.name());
    return new Trials(
        settings.current().servers().values().stream().filter(reached).toList(),
        upstreams.catalog().tools().stream()
            .filter(tool -> !tool.withheld() && reached.test(tool.server()))
            .toList(),
        false,
        Circumstances.UNKNOWN);
  }

  private static ObjectNode arguments(Form form) {
    try {
      return form.json("value");
    } catch (BadJson | Problem e) {
      throw Problem.invalid(
          "A tool's arguments are a JSON object, such as {\"path\": \"notes.txt\"}. "
              + e.getMessage());
    }
  }
}
