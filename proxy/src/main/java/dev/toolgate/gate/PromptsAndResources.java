package dev.toolgate.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.ServerConfig;
import dev.toolgate.gate.authorize.AccessControl;
import dev.toolgate.gate.call.Call;
import dev.toolgate.gate.call.CallScheduler;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Params;
import dev.toolgate.gate.call.Refusal;
import dev.toolgate.gate.call.Request;
import dev.toolgate.gate.forward.Forwarder;
import dev.toolgate.gate.forward.InstanceChoice;
import dev.toolgate.json.Json;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.ToolName;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.protocol.SdkMessages;
import dev.toolgate.upstream.Prompt;
import dev.toolgate.upstream.ResourceLocation;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.inject.Singleton;
import java.util.Optional;
import reactor.core.publisher.Mono;

/**
 * Turns a request for a prompt, a resource or a completion into a call to the server that has it.
 */
@Singleton
final class PromptsAndResources {
  private final Upstreams upstreams;
  private final CallScheduler scheduler;
  private final AccessControl access;
  private final CallPipeline pipeline;
  private final Forwarder forwarder;
  private final InstanceChoice instances;

  PromptsAndResources(
      Upstreams upstreams,
      AccessControl access,
      CallPipeline pipeline,
      Forwarder forwarder,
      InstanceChoice instances,
      CallScheduler scheduler) {
    this.instances = instances;
    this.upstreams = upstreams;
    this.access = access;
    this.pipeline = pipeline;
    this.forwarder = forwarder;
    this.scheduler = scheduler;
  }

  Mono<GateResult> prompt(Request request) {
    Prompt prompt = instances.catalog(request).prompt(request.params().path("name").asText());
    JsonNode given = request.params().path("arguments");
    if (prompt == null) {
      return pipeline.unknown(request);
    }
    if (!(given.isObject() || given.isMissingNode() || given.isNull())) {
      return Mono.just(GateResult.invalid("A prompt's arguments are an object."));
    }
    ServerConfig server = prompt.server();
    Tool namesake = upstreams.catalog().toolsOf(server.name()).get(prompt.name());
    Action action =
        Action.prompt(
            new ToolName(server.name(), prompt.name(), prompt.listed().path("name").asText()),
            namesake == null ? server.describe(prompt.name(), null) : namesake.spec(),
            server.tools().get(prompt.name()),
            server.profile(),
            Json.objectOrEmpty(given));
    return run(
        request, server, action, Params.outgoing(request.params()).put("name", prompt.name()));
  }

  Mono<GateResult> resource(Request request) {
    String uri = request.params().path("uri").textValue();
    if (uri == null) {
      return Mono.just(GateResult.invalid(request.method() + " takes a uri, which is a string."));
    }
    return locate(request, uri)
        .map(
            at ->
                run(
                        request,
                        at.server(),
                        Action.resource(at.server().name(), at.uri()),
                        Params.outgoing(request.params()).put("uri", at.uri()))
                    .doOnNext(result -> rename(result, at.uri(), uri)))
        .orElseGet(() -> Mono.just(new GateResult.Answer(Refusal.noSuchResource(uri))));
  }

  Mono<GateResult> unsubscribe(Request request) {
    return Mono.justOrEmpty(locate(request, request.params().path("uri").asText()))
        .flatMap(at -> forwarder.unsubscribe(request, at))
        .thenReturn(new GateResult.Answer(Rpc.emptyResult()));
  }

  Mono<GateResult> completion(Request request) {
    JsonNode ref = request.params().path("ref");
    String type = ref.path("type").asText();
    if (type.equals(McpSchema.PromptReference.TYPE)) {
      Prompt prompt = instances.catalog(request).prompt(ref.path("name").asText());
      if (prompt != null && access.reaches(request, prompt.server())) {
        return complete(request, prompt.server(), new McpSchema.PromptReference(prompt.name()));
      }
    }
    return (type.equals(McpSchema.ResourceReference.TYPE)
            ? locate(request, ref.path("uri").asText())
            : Optional.<ResourceLocation>empty())
        .map(at -> complete(request, at.server(), new McpSchema.ResourceReference(at.uri())))
        .orElseGet(() -> Mono.just(GateResult.invalid("ref names no known prompt or resource.")));
  }

  /** A completion reads nothing that it names, so it is judged as a read of no path. */
  private Mono<GateResult> complete(Request request, ServerConfig server, Object reference) {
    ObjectNode params = Params.outgoing(request.params()).set("ref", SdkMessages.tree(reference));
    return run(request, server, Action.resource(server.name(), ""), params);
  }

  private Mono<GateResult> run(
      Request request, ServerConfig server, Action action, ObjectNode params) {
    return scheduler.judge(
        request,
        server,
        () ->
            pipeline.run(
                new Call(request, server, action, server.target(false), params, "", false)));
  }

  private Optional<ResourceLocation> locate(Request request, String uri) {
    return instances.catalog(request).locate(uri).stream()
        .filter(at -> !uri.isEmpty() && access.reaches(request, at.server()))
        .findFirst();
  }

  /** Gives the contents the URI by which the client knows the resource. */
  private static void rename(GateResult result, String own, String listed) {
    if (result instanceof GateResult.Answer answer && answer.reply() instanceof Reply.Result read) {
      for (JsonNode content : read.result().path("contents")) {
        if (content instanceof ObjectNode part && own.equals(part.path("uri").textValue())) {
          part.put("uri", listed);
        }
      }
    }
  }
}
