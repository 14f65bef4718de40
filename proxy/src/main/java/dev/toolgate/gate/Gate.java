package dev.toolgate.gate;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.METHOD_NOT_FOUND;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Connection;
import dev.toolgate.approval.Allowances;
import dev.toolgate.protocol.Reply;
import dev.toolgate.store.StoreException;
import dev.toolgate.text.Visible;
import dev.toolgate.upstream.Tool;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** The only way from a client to an upstream server. */
@Singleton
public final class Gate {
  private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

  private final Traces traces;
  private final Upstreams upstreams;
  private final ToolCalls toolCalls;
  private final Relays relays;
  private final Listings listings;
  private final WaitTool waitTool;
  private final Allowances allowances;

  Gate(
      Upstreams upstreams,
      ToolCalls toolCalls,
      Relays relays,
      Listings listings,
      WaitTool waitTool,
      Allowances allowances,
      Traces traces) {
    this.traces = traces;
    this.upstreams = upstreams;
    this.toolCalls = toolCalls;
    this.relays = relays;
    this.listings = listings;
    this.waitTool = waitTool;
    this.allowances = allowances;
  }

  /**
   * Never blocks, and always gives a reply. The subscription must not be cancelled: a client
   * cancels through its {@code Downstream}.
   */
  public Mono<Reply> handle(Request request) {
    return Mono.fromFuture(() -> traces.around(request, this::answer), true);
  }

  private CompletableFuture<Reply> answer(Request request) {
    CompletableFuture<Reply> reply;
    try {
      CompletableFuture<Void> started = upstreams.started().toFuture();
      reply =
          started.isDone()
              ? route(request)
              : started.thenComposeAsync(unused -> route(request), request.client().executor());
    } catch (RuntimeException | StackOverflowError e) {
      reply = CompletableFuture.failedFuture(e);
    }
    return reply.exceptionally(error -> failed(request, error));
  }

  public void sessionEnded(String session) {
    allowances.sessionEnded(session);
  }

  /** A tool's definition, if the connection can reach its server. */
  public @Nullable ObjectNode definition(Connection connection, String toolName) {
    Tool tool = upstreams.catalog().tool(toolName);
    return tool != null && connection.reaches(tool.server().name()) ? tool.listed() : null;
  }

  private CompletableFuture<Reply> route(Request request) {
    String lookalike = Params.lookalike(request.params());
    if (lookalike != null) {
      return completedFuture(
          Params.invalid(
              "The key \"" + lookalike + "\" differs only in case from one that MCP defines."));
    }
    if (request.session() == null) {
      allowances.active(request.connection());
    }
    return switch (request.method()) {
      case "tools/call" ->
          WaitTool.NAME.equals(request.params().path("name").textValue())
              ? waitTool.call(request)
              : toolCalls.call(request);
      case "tools/list" -> completedFuture(listings.tools(request));
      case "prompts/list" -> completedFuture(listings.prompts(request));
      case "resources/list" -> completedFuture(listings.resources(request));
      case "resources/templates/list" -> completedFuture(listings.templates(request));
      case "prompts/get" -> relays.prompt(request);
      case "resources/read", "resources/subscribe" -> relays.resource(request);
      case "resources/unsubscribe" -> relays.unsubscribe(request);
      case "completion/complete" -> relays.completion(request);
      default ->
          completedFuture(
              Reply.failure(
                  METHOD_NOT_FOUND,
                  "Method not found: " + Visible.shortened(request.method(), 80)));
    };
  }

  // Forwarder answers for all that happens once a request is sent, so this one was not.
  private static Reply failed(Request request, Throwable error) {
    Throwable cause =
        error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    if (cause instanceof JdbiException || cause instanceof StoreException) {
      LOG.debug("A request was refused because the database failed", cause);
      return Refusal.unavailable(
              "Toolgate cannot use its database, and forwards nothing that it cannot record")
          .to(request);
    }
    LOG.error("A check failed unexpectedly", cause);
    return Reply.failure(
        INTERNAL_ERROR, "Toolgate could not check this request, so it was not forwarded.");
  }
}
