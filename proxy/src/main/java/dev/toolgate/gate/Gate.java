package dev.toolgate.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.approval.Allowances;
import dev.toolgate.gate.call.CallScheduler;
import dev.toolgate.gate.call.Errors;
import dev.toolgate.gate.call.GateResult;
import dev.toolgate.gate.call.Params;
import dev.toolgate.gate.call.Request;
import dev.toolgate.gate.call.UnreadAnswers;
import dev.toolgate.gate.forward.InstanceChoice;
import dev.toolgate.protocol.ListKind;
import dev.toolgate.protocol.Reply;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import jakarta.inject.Singleton;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The only way from a client to an upstream server. */
@Singleton
public final class Gate {

  private final Upstreams upstreams;
  private final CallScheduler scheduler;
  private final ToolCalls toolCalls;
  private final PromptsAndResources others;
  private final Listings listings;
  private final InstanceChoice instances;
  private final WaitTool waitTool;
  private final Allowances allowances;
  private final Traces traces;

  Gate(
      Upstreams upstreams,
      ToolCalls toolCalls,
      PromptsAndResources others,
      Listings listings,
      InstanceChoice instances,
      WaitTool waitTool,
      Allowances allowances,
      Traces traces,
      CallScheduler scheduler) {
    this.upstreams = upstreams;
    this.toolCalls = toolCalls;
    this.others = others;
    this.listings = listings;
    this.instances = instances;
    this.waitTool = waitTool;
    this.allowances = allowances;
    this.traces = traces;
    this.scheduler = scheduler;
  }

  /**
   * Answers a request without blocking, and never with an error signal. The subscription must not
   * be cancelled: a client's cancellation goes through {@link Downstream}, so that a call that was
   * sent is always accounted for.
   */
  public Mono<Reply> handle(Request request) {
    return traces
        .around(request, this::answer)
        .map(result -> result.to(request.method(), request.params()));
  }

  public void sessionEnded(String session) {
    allowances.sessionEnded(session);
  }

  /** A tool's definition, if the connection can reach its server. */
  public @Nullable ObjectNode definition(Connection connection, String toolName) {
    Tool tool = upstreams.catalog().tool(toolName);
    return tool != null && connection.reaches(tool.server().name()) ? tool.listed() : null;
  }

  private Mono<GateResult> answer(Request request) {
    return upstreams
        .started()
        .then(Mono.defer(() -> Errors.asExceptions(() -> startAndRoute(request))))
        .onErrorResume(error -> Mono.just(failed(error)));
  }

  /** A request that looks into a list first has the instances started that add to it. */
  private Mono<GateResult> startAndRoute(Request request) {
    ListKind list =
        switch (request.method()) {
          case McpSchema.METHOD_TOOLS_LIST -> ListKind.TOOLS;
          case McpSchema.METHOD_PROMPT_LIST,
              McpSchema.METHOD_PROMPT_GET,
              McpSchema.METHOD_COMPLETION_COMPLETE ->
              ListKind.PROMPTS;
          case McpSchema.METHOD_RESOURCES_LIST,
              McpSchema.METHOD_RESOURCES_TEMPLATES_LIST,
              McpSchema.METHOD_RESOURCES_READ,
              McpSchema.METHOD_RESOURCES_SUBSCRIBE ->
              ListKind.RESOURCES;
          default -> null;
        };
    return list == null
        ? route(request)
        : instances
            .startFor(request, list)
            .then(Mono.defer(() -> Errors.asExceptions(() -> route(request))));
  }

  private Mono<GateResult> route(Request request) {
    String lookalike = Params.lookalike(request.params());
    if (lookalike != null) {
      return Mono.just(
          GateResult.invalid(
              "The key \"" + lookalike + "\" differs only in case from one that MCP defines."));
    }
    if (request.session() == null) {
      allowances.active(request.connection());
    }
    return switch (request.method()) {
      case McpSchema.METHOD_TOOLS_CALL ->
          WaitTool.NAME.equals(request.params().path("name").textValue())
              ? waitTool.call(request)
              : toolCalls.call(request);
      case McpSchema.METHOD_TOOLS_LIST -> listed(request, listings::tools);
      case McpSchema.METHOD_PROMPT_LIST -> listed(request, listings::prompts);
      case McpSchema.METHOD_RESOURCES_LIST -> listed(request, listings::resources);
      case McpSchema.METHOD_RESOURCES_TEMPLATES_LIST -> listed(request, listings::templates);
      case McpSchema.METHOD_PROMPT_GET -> others.prompt(request);
      case McpSchema.METHOD_RESOURCES_READ, McpSchema.METHOD_RESOURCES_SUBSCRIBE ->
          others.resource(request);
      case McpSchema.METHOD_RESOURCES_UNSUBSCRIBE -> others.unsubscribe(request);
      case McpSchema.METHOD_COMPLETION_COMPLETE -> others.completion(request);
      default ->
          Mono.just(
              new GateResult.Answer(
                  Reply.failure(
                      ErrorCodes.METHOD_NOT_FOUND,
                      "Method not found: " + Visible.shortened(request.method(), 80))));
    };
  }

  private Mono<GateResult> listed(Request request, Function<Request, GateResult> listing) {
    return scheduler.inTurn(request, () -> UnreadAnswers.charged(request, listing.apply(request)));
  }

  /** The pipeline handles errors after sending, so an error here means that nothing was sent. */
  private static GateResult failed(Throwable error) {
    return Errors.refusal(error)
        .map(GateResult.class::cast)
        .orElseGet(
            () ->
                new GateResult.Answer(
                    Reply.failure(
                        ErrorCodes.INTERNAL_ERROR,
                        "Toolgate could not check this request, so it was not forwarded.")));
  }
}
