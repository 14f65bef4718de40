package dev.toolgate.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Reply;
import dev.toolgate.settings.Settings;
import dev.toolgate.telemetry.Tracing;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Wraps each request in a span, where {@code traces} is configured. A span holds no argument or
 * result.
 */
@Singleton
final class Traces implements AutoCloseable {
  private final @Nullable Tracing tracing;
  private final Upstreams upstreams;

  Traces(Settings settings, Upstreams upstreams) {
    URI endpoint = settings.current().tracesEndpoint();
    tracing = endpoint == null ? null : new Tracing(endpoint);
    this.upstreams = upstreams;
  }

  /**
   * The work gets the request with this span as its trace context, for the upstream to continue.
   */
  CompletableFuture<Reply> around(
      Request request, Function<Request, CompletableFuture<Reply>> work) {
    if (tracing == null) {
      return work.apply(request);
    }
    ObjectNode params = Json.shallowCopy(request.params());
    ObjectNode meta =
        params.get("_meta") instanceof ObjectNode given ? Json.shallowCopy(given) : Json.object();
    if (!meta.has("traceparent")) {
      request.trace().forEach(meta::put);
    }
    String method = Visible.shortened(request.method(), 40);
    Map<String, String> attributes =
        new HashMap<>(
            Map.of("mcp.method.name", method, "toolgate.connection", request.connection().name()));
    Tool tool =
        method.equals("tools/call") ? upstreams.catalog().tool(params.path("name").asText()) : null;
    if (tool != null) {
      attributes.put("gen_ai.tool.name", tool.fullName());
    }
    Tracing.Open span =
        tracing.begin(tool == null ? method : method + " " + tool.fullName(), attributes, meta);
    Request traced =
        new Request(
            request.connection(),
            request.session(),
            request.sender(),
            request.method(),
            params.set("_meta", meta),
            request.resume(),
            request.client(),
            Map.of());
    return work.apply(traced).whenComplete((reply, error) -> span.end(failure(reply)));
  }

  private static @Nullable String failure(@Nullable Reply reply) {
    if (reply instanceof Reply.Result answer && answer.result().path("isError").booleanValue()) {
      return Visible.shortened(
          answer.result().path("_meta").path(Refusal.META).path("status").asText("tool_error"), 40);
    }
    return reply instanceof Reply.Failure failure
        ? Integer.toString(failure.error().path("code").asInt())
        : null;
  }

  @PreDestroy
  @Override
  public void close() {
    if (tracing != null) {
      tracing.close();
    }
  }
}
