package dev.toolgate.endpoint.session;

import static io.modelcontextprotocol.modern.McpSchema.ErrorCodes.INVALID_PARAMS;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_CANCELLED;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_LOGGING_SET_LEVEL;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_NOTIFICATION_ROOTS_LIST_CHANGED;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_PING;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_RESOURCES_SUBSCRIBE;
import static io.modelcontextprotocol.spec.McpSchema.METHOD_RESOURCES_UNSUBSCRIBE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.endpoint.http.McpExchange;
import dev.toolgate.endpoint.notice.Interests;
import dev.toolgate.endpoint.notice.ResourceSubscriptions;
import dev.toolgate.endpoint.relay.RequestOrigin;
import dev.toolgate.endpoint.rpc.ClientMessage;
import dev.toolgate.endpoint.rpc.Rejection;
import dev.toolgate.json.Json;
import dev.toolgate.protocol.Protocol;
import dev.toolgate.protocol.Reply;
import dev.toolgate.protocol.Rpc;
import dev.toolgate.store.Signals;
import dev.toolgate.upstream.Upstreams;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What each message means within a session. What is not about the session goes to the gate. */
@Singleton
final class SessionMethods {
  private static final int SUBSCRIPTION_BYTES = 256 << 10;
  private static final String ROOTS_CHANGED = "roots-changed";

  private final ClientSessions sessions;
  private final SessionCalls calls;
  private final PendingQuestions questions;
  private final ResourceSubscriptions resourceSubscriptions;
  private final Signals signals;

  SessionMethods(
      ClientSessions sessions,
      SessionCalls calls,
      PendingQuestions questions,
      ResourceSubscriptions resourceSubscriptions,
      Signals signals,
      Upstreams upstreams) {
    this.sessions = sessions;
    this.calls = calls;
    this.questions = questions;
    this.resourceSubscriptions = resourceSubscriptions;
    this.signals = signals;
    signals.subscribe(ROOTS_CHANGED, upstreams::rootsChanged);
  }

  /** Completes with the response, or null for a message that gets none. */
  CompletableFuture<@Nullable JsonNode> handle(
      McpExchange exchange, ClientSession session, ClientMessage message) {
    if (message instanceof ClientMessage.Call call) {
      return call(exchange, session, call)
          .<@Nullable JsonNode>thenApply(
              reply -> reply == null ? null : Rpc.response(call.id(), reply));
    }
    if (message instanceof ClientMessage.Answer answer) {
      questions.answer(session.id(), answer);
    } else if (message instanceof ClientMessage.Notification notification) {
      switch (notification.method()) {
        case METHOD_NOTIFICATION_CANCELLED ->
            calls.cancel(session.id(), notification.params().path("requestId"));
        case METHOD_NOTIFICATION_ROOTS_LIST_CHANGED -> signals.publish(ROOTS_CHANGED, session.id());
        default -> {}
      }
    }
    return CompletableFuture.completedFuture(null);
  }

  private CompletableFuture<? extends @Nullable Reply> call(
      McpExchange exchange, ClientSession session, ClientMessage.Call call) {
    return switch (call.method()) {
      case METHOD_PING -> CompletableFuture.completedFuture(Rpc.emptyResult());
      case METHOD_LOGGING_SET_LEVEL -> setLevel(session, call.params().path("level").asText());
      case METHOD_RESOURCES_SUBSCRIBE -> subscribe(exchange, session, call);
      case METHOD_RESOURCES_UNSUBSCRIBE -> unsubscribe(session, call.params().path("uri").asText());
      default -> calls.run(exchange, session, call);
    };
  }

  private CompletableFuture<Reply> setLevel(ClientSession session, String level) {
    if (!Protocol.LOG_LEVELS.contains(level)) {
      return invalid("level must be one of " + String.join(", ", Protocol.LOG_LEVELS));
    }
    return sessions.setLogLevel(session.id(), level).thenApply(stored -> Rpc.emptyResult());
  }

  private CompletableFuture<Reply> subscribe(
      McpExchange exchange, ClientSession session, ClientMessage.Call call) {
    String uri = call.params().path("uri").textValue();
    if (uri == null) {
      return invalid("uri must be a string");
    }
    RequestOrigin origin = RequestOrigin.of(exchange, session.id(), call);
    add(Json.shallowCopy(session.subscriptions()), uri, origin);
    return resourceSubscriptions
        .hold(session.id(), origin, uri)
        .toFuture()
        .thenCompose(
            reply ->
                reply instanceof Reply.Result
                    ? sessions
                        .editSubscriptions(session.id(), stored -> add(stored, uri, origin))
                        .thenApply(done -> reply)
                    : CompletableFuture.completedFuture(reply));
  }

  private CompletableFuture<Reply> unsubscribe(ClientSession session, String uri) {
    return sessions
        .editSubscriptions(session.id(), stored -> stored.remove(uri))
        .thenApply(
            done -> {
              resourceSubscriptions.release(session.id(), uri);
              return Rpc.emptyResult();
            });
  }

  private static void add(ObjectNode subscriptions, String uri, RequestOrigin origin) {
    subscriptions.put(uri, origin.sender());
    if (subscriptions.size() > Interests.MOST_URIS
        || Json.bytes(subscriptions).length > SUBSCRIPTION_BYTES) {
      throw Rejection.invalidParams(
          "A session's subscriptions are limited to %d URIs and %d KiB: unsubscribe from some"
              .formatted(Interests.MOST_URIS, SUBSCRIPTION_BYTES >> 10));
    }
  }

  private static CompletableFuture<Reply> invalid(String message) {
    return CompletableFuture.completedFuture(Reply.failure(INVALID_PARAMS, message));
  }
}
