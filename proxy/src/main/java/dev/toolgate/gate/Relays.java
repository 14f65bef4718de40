package dev.toolgate.gate;

import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.RESOURCE_NOT_FOUND;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.config.CeilingConfig;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Call;
import dev.toolgate.policy.Inspection;
import dev.toolgate.policy.model.Role;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import dev.toolgate.policy.tool.ToolSpec;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.telemetry.Metrics;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Prompt;
import dev.toolgate.upstream.ResourceLocation;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Prompts, resources and completions: access, rate limit, the firewall for files, audit and
 * screening.
 */
@Singleton
final class Relays {
  private static final ToolSpec READS_URI = ToolSpec.of(ToolKind.READ, Map.of("uri", Role.URL));

  private final Metrics metrics;
  private final Upstreams upstreams;
  private final Reach reach;
  private final RateLimits rateLimits;
  private final FirewallStage firewall;
  private final Continuations continuations;
  private final Forwarder forwarder;

  Relays(
      Upstreams upstreams,
      Reach reach,
      RateLimits rateLimits,
      FirewallStage firewall,
      Continuations continuations,
      Forwarder forwarder,
      Metrics metrics) {
    this.metrics = metrics;
    this.upstreams = upstreams;
    this.reach = reach;
    this.rateLimits = rateLimits;
    this.firewall = firewall;
    this.continuations = continuations;
    this.forwarder = forwarder;
  }

  static Reply noSuchResource(String uri) {
    Reply.Failure failure = Reply.failure(RESOURCE_NOT_FOUND, "Resource not found");
    failure.error().putObject("data").put("uri", uri);
    return failure;
  }

  /** A resource's URI as the firewall sees it, for which a {@code file:} one is a read. */
  static Call reading(ServerConfig server, String uri) {
    return new Call(
        "resources/read",
        "resources/read",
        READS_URI,
        Json.object().put("uri", uri),
        server.cwd() == null ? null : server.cwd().toString(),
        server.local(),
        false);
  }

  CompletableFuture<Reply> prompt(Request request) {
    String name = request.params().path("name").asText();
    Prompt prompt = upstreams.catalog().prompt(name);
    if (prompt == null || !reach.admits(attempt(request, prompt.server()))) {
      return completedFuture(Params.invalid("Unknown prompt: " + Visible.shortened(name, 200)));
    }
    ServerConfig server = prompt.server();
    Attempt attempt = attempt(request, server);
    // Such a prompt can run its command too, as mcp-server-commands' does, and nobody can be asked
    // about a prompt.
    if (runsCommands(prompt)) {
      return completedFuture(
          reach
              .refuse(
                  attempt,
                  new Reach.Bar(
                      "access",
                      "prompts",
                      "This prompt would run a command. Call the tool "
                          + prompt.name()
                          + " instead."))
              .to(request));
    }
    return relay(
        attempt,
        Params.outgoing(request.params()).put("name", prompt.name()),
        null,
        result -> result);
  }

  /** By the server's tool of the same name; or, if that is not offered, by what is known of it. */
  private boolean runsCommands(Prompt prompt) {
    ServerConfig server = prompt.server();
    Tool tool = upstreams.catalog().toolsOf(server.name()).get(prompt.name());
    ToolSpec spec =
        tool != null
            ? tool.spec()
            : ToolSpec.describe(
                prompt.name(), null, server.tools().get(prompt.name()), server.profile(), false);
    return spec.kind().runsCommands();
  }

  CompletableFuture<Reply> resource(Request request) {
    String uri = request.params().path("uri").textValue();
    ResourceLocation at = locate(request, uri);
    if (uri == null || at == null) {
      return completedFuture(
          uri == null
              ? Params.invalid(request.method() + " takes a uri, which is a string.")
              : noSuchResource(uri));
    }
    return relay(
        attempt(request, at.server()),
        Params.outgoing(request.params()).put("uri", at.uri()),
        at.uri(),
        result -> {
          for (JsonNode content : result.path("contents")) {
            if (content instanceof ObjectNode part
                && at.uri().equals(part.path("uri").textValue())) {
              part.put("uri", uri);
            }
          }
          return result;
        });
  }

  /** Asks for less, so nothing stands in its way, not even the end of the connection. */
  CompletableFuture<Reply> unsubscribe(Request request) {
    ResourceLocation at = locate(request, request.params().path("uri").textValue());
    Reply done = Rpc.emptyResult();
    if (at == null) {
      return completedFuture(done);
    }
    Passed passed =
        new Passed(
            attempt(request, at.server()),
            Json.object().put("uri", at.uri()),
            null,
            null,
            null,
            Json.object(),
            () -> "",
            result -> result);
    return upstreams.forward(passed, request.client()).toFuture().thenApply(outcome -> done);
  }

  CompletableFuture<Reply> completion(Request request) {
    JsonNode ref = request.params().path("ref");
    ObjectNode params = Params.outgoing(request.params());
    ObjectNode target = params.putObject("ref").put("type", ref.path("type").asText());
    ServerConfig server = null;
    if (ref.path("type").asText().equals("ref/prompt")) {
      Prompt prompt = upstreams.catalog().prompt(ref.path("name").asText());
      if (prompt != null && reach.reaches(request, prompt.server())) {
        server = prompt.server();
        target.put("name", prompt.name());
      }
    } else if (ref.path("type").asText().equals("ref/resource")) {
      ResourceLocation at = locate(request, ref.path("uri").textValue());
      if (at != null) {
        server = at.server();
        target.put("uri", at.uri());
      }
    }
    return server == null
        ? completedFuture(Params.invalid("ref names no known prompt or resource."))
        : relay(attempt(request, server), params, null, result -> result);
  }

  private @Nullable ResourceLocation locate(Request request, @Nullable String uri) {
    return uri == null
        ? null
        : upstreams.catalog().locate(uri).stream()
            .filter(at -> reach.reaches(request, at.server()))
            .findFirst()
            .orElse(null);
  }

  private CompletableFuture<Reply> relay(
      Attempt attempt, ObjectNode params, @Nullable String uri, UnaryOperator<ObjectNode> shown) {
    Request request = attempt.request();
    Reach.Bar bar = reach.bar(request, ToolKind.READ);
    Refusal refusal = bar != null ? reach.refuse(attempt, bar) : rateLimits.take(attempt);
    if (refusal != null) {
      return refused(request, "access", refusal);
    }
    Supplier<String> binding =
        () ->
            Params.digest(request, attempt.server().name(), params)
                + ' '
                + Approval.basis(attempt.policy(), attempt.server());
    Continuations.Ticket ticket =
        request.state() == null ? null : continuations.open(request.state(), binding.get());
    if (request.state() != null && ticket == null) {
      return completedFuture(Continuations.invalid());
    }
    Passed passed = new Passed(attempt, params, null, null, ticket, Json.object(), binding, shown);
    return (uri == null ? Stage.PASS : judge(attempt, uri))
        .thenCompose(
            denial ->
                denial != null
                    ? refused(request, "firewall", denial)
                    : forwarder.forward(passed, () -> completedFuture(Continuations.invalid())));
  }

  private CompletableFuture<@Nullable Refusal> judge(Attempt attempt, String uri) {
    Call read = reading(attempt.server(), uri);
    Inspection inspection = attempt.policy().policy().inspect(read);
    CeilingConfig ceiling = attempt.server().ceiling();
    return firewall
        .judge(attempt, false, inspection, ceiling == null ? null : ceiling.check(read))
        .<@Nullable Refusal>thenApply(
            denial ->
                denial != null || inspection.verdict() == Verdict.ALLOW
                    ? denial
                    : reach.refuse(
                        attempt,
                        new Reach.Bar(
                            "firewall",
                            inspection.rule(),
                            inspection.reason()
                                + " Nobody can be asked about a resource; use a tool.")));
  }

  private CompletableFuture<Reply> refused(Request request, String stage, Refusal refusal) {
    metrics.verdict(stage, refusal.status());
    return completedFuture(refusal.to(request));
  }

  private static Attempt attempt(Request request, ServerConfig server) {
    return new Attempt(
        request, server, request.method(), Json.shallowCopy(request.params()).without("_meta"));
  }
}
