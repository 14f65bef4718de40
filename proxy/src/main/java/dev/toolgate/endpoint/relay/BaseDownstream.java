package dev.toolgate.endpoint.relay;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.METHOD_NOT_FOUND;
import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.MISSING_REQUIRED_CLIENT_CAPABILITY;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_ELICITATION_CREATE;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_ROOTS_LIST;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_SAMPLING_CREATE_MESSAGE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Downstream;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.text.Visible;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The part of {@link Downstream} that is the same in every revision. */
public abstract class BaseDownstream implements Downstream {
  private static final Set<String> QUESTIONS =
      Set.of(METHOD_ELICITATION_CREATE, METHOD_SAMPLING_CREATE_MESSAGE, METHOD_ROOTS_LIST);

  private final CompletableFuture<@Nullable Void> cancellation = new CompletableFuture<>();
  private final ObjectNode capabilities;
  private final @Nullable String logLevel;
  private final @Nullable McpExchange exchange;

  /** The exchange is the one that brought the request, and is charged for it. */
  protected BaseDownstream(
      ObjectNode capabilities, @Nullable String logLevel, @Nullable McpExchange exchange) {
    this.capabilities = capabilities;
    this.logLevel = logLevel;
    this.exchange = exchange;
  }

  /** The client of a request that Toolgate makes on a listener's behalf, and nobody watches. */
  public static Downstream absent() {
    return new BaseDownstream(Json.object(), null, null) {
      @Override
      public void notify(String method, ObjectNode params) {}

      @Override
      public Mono<Reply> ask(String method, ObjectNode params) {
        return cannotAsk("No client is waiting for this request");
      }
    };
  }

  @Override
  public final ObjectNode capabilities() {
    return capabilities;
  }

  @Override
  public final @Nullable String logLevel() {
    return logLevel;
  }

  @Override
  public final Executor executor() {
    return exchange == null ? ForkJoinPool.commonPool() : exchange.executor();
  }

  @Override
  public final long cost() {
    return exchange == null ? 0 : exchange.cost();
  }

  @Override
  public final boolean keep(long bytes) {
    return exchange == null || exchange.keep(bytes);
  }

  @Override
  public final boolean keepJudged(long bytes) {
    return exchange == null || exchange.keepJudged(bytes);
  }

  @Override
  public final Runnable hold() {
    return exchange == null ? () -> {} : exchange.hold();
  }

  @Override
  public boolean cancelled() {
    return cancellation.isDone();
  }

  @Override
  public final void onCancel(Runnable action) {
    var unused = cancellation.thenRun(action);
  }

  public final void cancel() {
    cancellation.complete(null);
  }

  /** Why this client must not be sent the request, or null if it may be. */
  public final Reply.@Nullable Failure objection(String method, JsonNode params) {
    if (!QUESTIONS.contains(method)) {
      return Reply.failure(
          METHOD_NOT_FOUND, "A client cannot be asked " + Visible.shortened(method, 60));
    }
    ObjectNode lacking = Protocol.lacking(capabilities, method, params);
    if (lacking == null) {
      return null;
    }
    return Reply.failure(
        MISSING_REQUIRED_CLIENT_CAPABILITY,
        "The server needs " + method + ", which the client has not declared that it supports",
        Map.of("requiredCapabilities", lacking));
  }

  /** The failure that a server gets when its question cannot be put to the client. */
  protected static Mono<Reply> cannotAsk(String why) {
    return Mono.just(Reply.failure(INTERNAL_ERROR, why));
  }

  /**
   * Reports a missing capability as an unknown method, which is what the older servers that ask in
   * mid-call expect.
   */
  protected static Mono<Reply> unsupported(Reply.Failure objection) {
    return Mono.just(Reply.failure(METHOD_NOT_FOUND, objection.error().path("message").asText()));
  }
}
